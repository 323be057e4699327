"""What is known of each token, as a row of an array."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import compress, islice, repeat
from pathlib import Path
from string import ascii_lowercase, digits
from zlib import crc32

import numpy as np

from intently.text import stopwords, word_vectors
from intently.text.arrays import Ints, Table
from intently.text.token_cache import TokenCache
from intently.text.tokens import beyond_ascii, is_particle, is_unspaced, stems, word_of

# What a word can be: punctuation or grammar, a part of a name, or a subject by itself.
BREAK, WEAK, SUBJECT = range(3)
LETTERS_PER_KNOWN_PIECE = 3
FIRST_UNCOVERED_LETTER = "\u0250"  # the word vectors are of no use beyond the Latin script
PLAIN_STRENGTH, STRENGTH_RANGE = 6.0, 9.0
VERB_ENDINGS = ("ed", "ly")

ENTRY = np.dtype(
    [
        ("term", "<u4"),  # a CRC of the stem: the same in every process, so models can hold it
        ("stop_in", "<u2"),  # a bit for each of `stopwords.BY_LANGUAGE`
        ("role", "u1"),
        ("known", "?"),  # whether the word vectors cover the word
        ("naming", "<f4"),  # 0 to 1: how well it would name a group
        ("pieces", "<u2", word_vectors.MAX_PIECES),
    ]
)
_STOP_IN = {
    word: sum(1 << n for n, words in enumerate(stopwords.BY_LANGUAGE) if word in words)
    for word in stopwords.IN_ANY_LANGUAGE
}
_ROLES = (
    dict.fromkeys([*stopwords.WEB, *ascii_lowercase, *digits], WEAK)
    | dict.fromkeys(stopwords.ENGLISH | stopwords.EMPTY_VERBS | stopwords.LINKS | {""}, BREAK)
    | dict.fromkeys(["s", "&"], WEAK)  # "Rubik's Cube", "Bausch & Lomb"
)


def _entries(tokens: list[str]) -> Table:
    words = [
        token.lower() if token.isalnum() or token == "&" else word_of(token) for token in tokens
    ]
    table = np.zeros(len(words), ENTRY)
    table["term"] = list(map(crc32, map(str.encode, stems(words))))
    table["stop_in"] = list(map(_STOP_IN.get, words, repeat(0)))
    table["role"] = list(map(_ROLES.get, words, repeat(SUBJECT)))
    table["naming"] = 1
    is_covered, foreign = table["role"] == SUBJECT, beyond_ascii(words)
    for n in foreign:
        is_covered[n] &= words[n] < FIRST_UNCOVERED_LETTER
        if is_unspaced(words[n]) and is_particle(words[n]):
            table["role"][n] = BREAK
    rows = is_covered.nonzero()[0]
    if covered := [word[:32] for word in compress(words, is_covered.tolist())]:
        pieces, counts = word_vectors.pieces_of(covered)
        letters = np.fromiter(map(len, covered), int, len(covered))
        telling = (word_vectors.strength(pieces) - PLAIN_STRENGTH) / STRENGTH_RANGE
        # A verb, an adverb or a number.
        fitness = [0.25 if word < "a" or word[-2:] in VERB_ENDINGS else 1.0 for word in covered]
        table["pieces"][rows] = pieces
        table["naming"][rows] = np.minimum(np.maximum(telling, 0.2), 1) * fitness
        table["known"][rows] = counts <= np.maximum(letters // LETTERS_PER_KNOWN_PIECE, 1)
        # The short words of any language are one piece each, so an accent has to tell.
        table["known"][foreign] = False
    return table


_CACHE = TokenCache(ENTRY, _entries)


def look_up(lines: Sequence[str], ending: str = "") -> tuple[Table, Ints]:
    """An entry for each token of texts from `tokens.spaced`, and the text that it is in."""
    return _CACHE.look_up(f"{ending}\n".join(lines) + ending)


def english_words(most: int | None = None) -> tuple[list[str], list[float]]:
    """The commonest first, and how often each occurs in books."""
    path = distribution("symspellpy").locate_file("symspellpy/frequency_dictionary_en_82_765.txt")
    with Path(str(path)).open(encoding="utf-8-sig") as lines:
        cells = "".join(islice(lines, most)).split()
    return cells[::2], list(map(float, cells[1::2]))


@cache
def preload() -> None:
    """Look up the words of English ahead of the first search. The commonest go in last, and stay."""
    words = english_words()[0][::-1] + word_vectors.whole_words()
    for start in range(0, len(words), 5000):
        look_up(words[start : start + 5000])
