"""A result's text, analysed once: its terms, its phrases and its vector."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from msgspec import Struct

from intently.bounded_cache import BoundedCache
from intently.records.events import Result
from intently.text import lexicon, stopwords
from intently.text.arrays import Floats, Ints, Table, unit
from intently.text.markup import without_markup
from intently.text.phrases import find_phrases
from intently.text.tokens import tokenize
from intently.text.word_vectors import weighted_sums

TITLE, SNIPPET, ADDRESS = range(3)
PART_WEIGHTS = np.array([2, 1, 1], np.float32)
TITLE_CHARACTERS, SNIPPET_CHARACTERS, ADDRESS_CHARACTERS = 200, 600, 200

TERM = np.dtype([("id", "<u4"), ("count", "<f4"), ("at", "<u2"), ("in_text", "<u2")])
_ADDRESS_WORD = re.compile("[a-zA-Z]{3,}")
_LANGUAGE_BITS = 1 << np.arange(len(stopwords.BY_LANGUAGE), dtype=np.uint16)

Text = tuple[str, str, str]


class Description(Struct, frozen=True, gc=False):
    """Arrays are held as bytes, because joining bytes is the quickest way to stack them."""

    spelling: str  # the tokens, a line each; `at` counts in these
    terms: bytes
    phrases: bytes
    vector: bytes
    coverage: float  # the share of its words that the word vectors know

    def tokens(self) -> list[str]:
        return self.spelling.split("\n")

    def token(self, at: int) -> str:
        return self.spelling.split("\n", at + 1)[at]


_DESCRIBED: BoundedCache[Text, Description] = BoundedCache(10_000)


def describe(results: Sequence[Result]) -> list[Description]:
    return describe_texts(
        [
            (r.title[:TITLE_CHARACTERS], r.snippet[:SNIPPET_CHARACTERS], r.url[:ADDRESS_CHARACTERS])
            for r in results
        ]
    )


def describe_texts(texts: Sequence[Text]) -> list[Description]:
    """Each text is a title, a snippet and an address."""
    held = list(map(_DESCRIBED.get, texts))
    new = list({text: None for text, found in zip(texts, held, strict=True) if found is None})
    made = dict(zip(new, _analyse(new), strict=True)) if new else {}
    _DESCRIBED.keep_all(made)
    return [found or made[text] for text, found in zip(texts, held, strict=True)]


def _parts(title: str, snippet: str, address: str) -> tuple[list[str], list[str], list[str]]:
    """Each part ends in a full stop, so that no phrase runs from one into the next."""
    return (
        tokenize(without_markup(title) + " ."),
        tokenize(without_markup(snippet) + " ."),
        [*_ADDRESS_WORD.findall(address.partition("?")[0]), "."],
    )


def _analyse(texts: Sequence[Text]) -> list[Description]:
    parts = [_parts(*text) for text in texts]
    sizes = np.array([len(part) for three in parts for part in three])
    entries = lexicon.look_up(list(chain.from_iterable(chain.from_iterable(parts))))
    text_of, part_of = np.divmod(np.repeat(np.arange(len(sizes)), sizes), 3)
    starts = np.searchsorted(text_of, np.arange(len(texts)))
    position = np.arange(len(entries)) - starts[text_of]

    votes = np.add.reduceat(
        entries["stop_in"][:, None] & _LANGUAGE_BITS > 0, starts, dtype=np.int32
    )
    language = votes.argmax(axis=1)
    is_stop = entries["stop_in"] & _LANGUAGE_BITS[language[text_of]] > 0
    is_subject = (entries["role"] == lexicon.SUBJECT) & ~is_stop

    subjects = np.flatnonzero(is_subject)
    _, first, inverse = np.unique(
        text_of[subjects] << 32 | entries["term"][subjects], return_index=True, return_inverse=True
    )
    first = subjects[first]
    terms = np.empty(len(first), TERM)
    terms["id"], terms["at"] = entries["term"][first], position[first]
    terms["count"] = np.bincount(inverse, PART_WEIGHTS[part_of[subjects]])
    terms["in_text"] = part_of[first] != ADDRESS
    bounds = np.searchsorted(text_of[first], np.arange(len(texts) + 1))
    vectors = unit(weighted_sums(entries["pieces"][first], np.sqrt(terms["count"]), bounds))

    written = is_subject & (part_of != ADDRESS)
    known = np.add.reduceat(written * entries["known"], starts, dtype=np.int32)
    coverage = (language == 0) * known / np.maximum(np.add.reduceat(written, starts, dtype=int), 1)

    phrases, at = find_phrases(entries, written, part_of == TITLE, text_of)
    phrases["at"] = position[at]
    return [
        Description("\n".join(chain(*three)), own_terms, own_phrases, vector.tobytes(), covered)
        for three, own_terms, own_phrases, vector, covered in zip(
            parts,
            _cut(terms, bounds),
            _cut(phrases, np.searchsorted(text_of[at], np.arange(len(texts) + 1))),
            vectors,
            coverage.tolist(),
            strict=True,
        )
    ]


def _cut(table: Table, bounds: Ints) -> list[bytes]:
    whole = table.tobytes()
    return [whole[start:end] for start, end in pairwise((bounds * table.itemsize).tolist())]


def stacked(pieces: Sequence[bytes], layout: np.dtype[np.void]) -> tuple[Table, Ints]:
    """Several descriptions' terms or phrases as one table, and the owner of each row."""
    sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // layout.itemsize
    return np.frombuffer(b"".join(pieces), layout), np.repeat(np.arange(len(pieces)), sizes)


def vectors_of(descriptions: Sequence[Description]) -> Floats:
    joined = b"".join([description.vector for description in descriptions])
    return np.frombuffer(joined, np.float32).reshape(len(descriptions), -1)
