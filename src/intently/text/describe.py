"""A result's text, analysed once: its terms and its vector."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, repeat

import numpy as np
from msgspec import Struct

from intently.bounded_cache import BoundedCache
from intently.records.events import Result
from intently.text import lexicon, stopwords
from intently.text.arrays import Flags, Floats, Ints, Table, from_rows, runs, unit
from intently.text.highlighting import without_markup
from intently.text.tokens import spaced
from intently.text.word_vectors import MAX_PIECES, weighted_sums

TITLE, SNIPPET, ADDRESS = range(3)
PART_WEIGHTS = np.array([2, 1, 1], np.float32)
TITLE_CHARACTERS, SNIPPET_CHARACTERS, ADDRESS_CHARACTERS = 200, 600, 200
NAMING_WEIGHTS = np.array([250, 190, 190], np.float32)
SHORT_SNIPPET = 40  # beside a longer one, the address adds more time than meaning
TEXTS_AT_ONCE, CACHED_TEXTS = 256, 6000

TERM = np.dtype(
    [
        ("id", "<u4"),
        ("count", "<f4"),
        ("at", "<u2"),
        ("in_text", "?"),
        ("naming", "u1"),  # how well it would name a group; 0 if it must not
        ("before", "<u2"),  # a hash of the subject word beside it; 0 if there is none
        ("after", "<u2"),
        ("pieces", "<u2", MAX_PIECES),
    ]
)
_ADDRESS_WORD = re.compile("[a-zA-Z]{3,}")
_LANGUAGE_BITS = 1 << np.arange(len(stopwords.BY_LANGUAGE), dtype=np.uint16)

Text = tuple[str, str, str]  # a title, a snippet and an address


class Description(Struct, eq=False, gc=False):
    """Arrays are held as bytes, because joining bytes is the quickest way to stack them."""

    spelling: str  # the tokens, with spaces between; `at` counts in these
    terms: bytes
    vector: bytes
    coverage: float  # the share of its words that the word vectors know
    has_words: bool

    def tokens(self) -> list[str]:
        return self.spelling.split()

    def token(self, at: int) -> str:
        return self.spelling.split(None, at + 1)[at]


_DESCRIBED: BoundedCache[Text, Description] = BoundedCache(CACHED_TEXTS)


def describe(results: Sequence[Result], *, keep: bool = True) -> list[Description]:
    texts = [
        (
            r.title[:TITLE_CHARACTERS],
            r.snippet[:SNIPPET_CHARACTERS],
            r.url[:ADDRESS_CHARACTERS] if len(r.snippet) < SHORT_SNIPPET else "",
        )
        for r in results
    ]
    return _DESCRIBED.fill(texts, _analyse_all) if keep else _analyse_all(texts)


def _analyse_all(texts: list[Text]) -> list[Description]:
    batches = (
        texts[start : start + TEXTS_AT_ONCE] for start in range(0, len(texts), TEXTS_AT_ONCE)
    )
    return list(chain.from_iterable(map(_analyse, batches)))


def _parts(texts: Sequence[Text]) -> list[str]:
    parts = list(chain.from_iterable(texts))
    for n in [n for n, part in enumerate(parts) if "&" in part or "<" in part]:
        parts[n] = parts[n] if n % 3 == ADDRESS else without_markup(parts[n])
    parts[ADDRESS::3] = [
        a and " ".join(_ADDRESS_WORD.findall(a.partition("?")[0].rpartition("://")[2]))
        for a in parts[ADDRESS::3]
    ]
    return spaced(parts)


def _analyse(texts: Sequence[Text]) -> list[Description]:
    parts = _parts(texts)
    # Each part ends in a full stop, so that no phrase runs from one into the next.
    entries, part_of = lexicon.look_up(parts, " .")
    text_of = part_of // 3
    part_of -= 3 * text_of
    starts = text_of.searchsorted(np.arange(len(texts)))

    stop_in, in_text = entries["stop_in"].copy(), part_of != ADDRESS
    language = _languages(stop_in * in_text, text_of, len(texts))
    is_stop = stop_in & _LANGUAGE_BITS[language][text_of] > 0
    is_subject = (entries["role"] == lexicon.SUBJECT) & ~is_stop

    subjects = is_subject.nonzero()[0]
    order, heads = runs(text_of[subjects] << 32 | entries["term"][subjects])
    subjects = subjects[order]
    first = subjects[heads]
    own, part, owner = entries.take(first), part_of[first], text_of[first]
    terms = np.empty(len(first), TERM)
    terms["id"], terms["at"] = own["term"], first - starts[owner]
    terms["count"] = counts = np.add.reduceat(PART_WEIGHTS[part_of[subjects]], heads)
    terms["before"], terms["after"] = _neighbours(entries["term"], is_subject, first)
    terms["in_text"] = part != ADDRESS
    terms["pieces"] = pieces = np.ascontiguousarray(own["pieces"])
    bounds = owner.searchsorted(np.arange(len(texts) + 1))
    vectors = unit(weighted_sums(pieces, np.sqrt(counts), bounds))

    written = is_subject & in_text
    words = np.add.reduceat(written, starts, dtype=int)
    if not words.all():  # a click log may know nothing of a page but its address
        written |= is_subject & (words == 0)[text_of]
        words = np.add.reduceat(written, starts, dtype=int)
    terms["naming"] = own["naming"] * NAMING_WEIGHTS[part] * written[first]
    known = np.add.reduceat(written & entries["known"], starts, dtype=int)
    coverage = (language == 0) * known / np.maximum(words, 1)
    return list(
        map(
            Description,
            map(" . ".join, zip(parts[TITLE::3], parts[SNIPPET::3], parts[ADDRESS::3], repeat(""))),
            _cut(terms, bounds),
            _cut(vectors, np.arange(len(texts) + 1)),
            coverage.tolist(),
            (words > 0).tolist(),
        )
    )


def _neighbours(ids: Ints, is_subject: Flags, at: Ints) -> tuple[Ints, Ints]:
    """The one after may be past a small word, as in "Bank of England". Punctuation's id is 0."""
    hashes = ids.astype(np.uint16) * is_subject
    following = at + 1
    following += ~is_subject[following] & (ids[following] > 0)
    return hashes[at - 1], hashes[following]


def _languages(stop_in: Ints, text_of: Ints, count: int) -> Ints:
    """For each text, the language with the most stop words in it. English, 0, wins a tie.

    One word proves nothing: "Civil War" is not German.
    """
    is_foreign = (stop_in & 1 == 0) & (stop_in > 0)
    # Only a text with a stop word that is not English can be in another language.
    stops = (np.bincount(text_of[is_foreign], minlength=count).take(text_of) * stop_in).nonzero()[0]
    word, language = np.nonzero(stop_in[stops, None] & _LANGUAGE_BITS)
    cells = text_of[stops[word]] * len(_LANGUAGE_BITS) + language
    votes = np.bincount(cells, minlength=count * len(_LANGUAGE_BITS))
    votes = votes.reshape(count, -1)
    return np.asarray(votes.argmax(axis=1) * (votes.max(axis=1) > 1))


def _cut(table: Table | Floats, bounds: Ints) -> list[bytes]:
    whole = table.tobytes()
    return [whole[start:end] for start, end in pairwise((bounds * table.strides[0]).tolist())]


def stacked(pieces: Sequence[bytes], layout: np.dtype[np.void]) -> tuple[Table, Ints]:
    """Several descriptions' terms as one table, and the owner of each row."""
    sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // layout.itemsize
    return np.frombuffer(b"".join(pieces), layout), np.arange(len(pieces)).repeat(sizes)


def vectors_of(descriptions: Sequence[Description]) -> Floats:
    return from_rows([description.vector for description in descriptions])
