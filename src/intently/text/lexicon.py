"""What is known of each token, packed so that a text becomes an array in one step."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from intently.bounded_cache import BoundedCache
from intently.text import stopwords, word_vectors
from intently.text.arrays import Table
from intently.text.tokens import is_particle, is_unspaced, stem, word_of

# What a word can be in a phrase: nothing, a link between two words, or more.
BREAK, LINK, WEAK, SUBJECT = range(4)
LETTERS_PER_KNOWN_PIECE = 3
FIRST_UNCOVERED_LETTER = "\u0250"  # the word vectors are of no use beyond the Latin script
PLAIN_STRENGTH, TELLING_STRENGTH = 6.0, 15.0
AMPERSAND = " &"
VERB_ENDINGS = ("ed", "ly")

ENTRY = np.dtype(
    [
        ("term", "<u4"),
        ("stop_in", "<u2"),  # a bit for each of `stopwords.BY_LANGUAGE`
        ("role", "u1"),
        ("known", "?"),  # whether the word vectors cover the word
        ("naming", "<f4"),  # 0 to 1: how well it would name a group
        ("pieces", "<u2", word_vectors.MAX_PIECES),
    ]
)
_STOP_IN = {
    word: sum(1 << n for n, words in enumerate(stopwords.BY_LANGUAGE) if word in words)
    for word in frozenset().union(*stopwords.BY_LANGUAGE)
}
_ROLES = (
    dict.fromkeys(stopwords.WEB, WEAK)
    | dict.fromkeys(stopwords.ENGLISH | {""}, BREAK)
    | dict.fromkeys(stopwords.LINKS, LINK)
    | dict.fromkeys(["s", AMPERSAND], WEAK)  # "Rubik's Cube", "Bausch & Lomb"
)
_ENTRIES: BoundedCache[str, bytes] = BoundedCache(200_000)


def term_id(term: str) -> int:
    """The same in every process, so that stored models can hold it."""
    return crc32(term.encode())


def look_up(tokens: Sequence[str]) -> Table:
    held = list(map(_ENTRIES.get, tokens))
    words = {token: word_of(token) for token, entry in zip(tokens, held, strict=True) if not entry}
    if AMPERSAND in words:
        words[AMPERSAND] = AMPERSAND
    by_word = {word: _ENTRIES.get(word, b"") for word in words.values()}
    by_word |= _pack([word for word, entry in by_word.items() if not entry])
    made = {token: by_word[word] for token, word in words.items()}
    _ENTRIES.keep_all(by_word | made)
    return np.frombuffer(b"".join(map(made.get, tokens, held)), ENTRY)  # type: ignore[arg-type]


def preload() -> None:
    """Look up the commonest words ahead of the first search."""
    words = word_vectors.whole_words()
    look_up([" " + spelling for word in words for spelling in (word, word.title())])


def _role(word: str) -> int:
    if is_unspaced(word):
        return LINK if is_particle(word) else SUBJECT
    return _ROLES.get(word, SUBJECT if len(word) > 1 else WEAK)


def _pack(words: list[str]) -> dict[str, bytes]:
    if not words:
        return {}
    table = np.zeros(len(words), ENTRY)
    table["term"] = [term_id(stem(word)) for word in words]
    table["stop_in"] = [_STOP_IN.get(word, 0) for word in words]
    table["role"] = roles = list(map(_role, words))
    table["naming"] = 1
    rows = [
        n for n, word in enumerate(words) if roles[n] == SUBJECT and word < FIRST_UNCOVERED_LETTER
    ]
    if covered := [words[n][:32] for n in rows]:
        pieces, counts = word_vectors.pieces_of(covered)
        letters = np.array(list(map(len, covered)))
        telling = (word_vectors.strength(pieces) - PLAIN_STRENGTH) / (
            TELLING_STRENGTH - PLAIN_STRENGTH
        )
        unfit = [word.endswith(VERB_ENDINGS) or word[0].isdigit() for word in covered]
        table["pieces"][rows] = pieces
        table["known"][rows] = counts <= np.maximum(1, letters / LETTERS_PER_KNOWN_PIECE)
        table["naming"][rows] = telling.clip(0.2, 1) * np.where(unfit, 0.25, 1)
    return dict(zip(words, table.view(f"V{ENTRY.itemsize}").tolist(), strict=True))
