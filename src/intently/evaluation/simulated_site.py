"""The sample pages behind a made-up engine: what can be wanted, asked and listed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from zlib import crc32

from intently.records.events import Document, Result
from intently.text.stopwords import ENGLISH

LISTS_A_GOAL, NARROW_LIST = 8, 10
NARROW_HEAD_START = 0.4  # of the wanted pages, where the engine's noise is 1
Listed = tuple[list[str], list[Result]]


class Goal:
    """One meaning of a word, and the queries that spell it out."""

    def __init__(self, word: str, meaning: str, pages: Sequence[Document], rng: Random) -> None:
        self.word, self.meaning = word, meaning
        own = [page for page in pages if meaning_of(page) == meaning]
        others = set(_terms([page for page in pages if page not in own]))
        self._terms = [term for term in _terms(own) if term not in others and term != word]
        self._lists = [
            _listed(sorted(pages, key=lambda p: rng.random() - NARROW_HEAD_START * (p in own)))
            for _ in range(LISTS_A_GOAL)
        ]
        self._lists = [(ids[:NARROW_LIST], some[:NARROW_LIST]) for ids, some in self._lists]

    def narrow_query(self, rng: Random) -> tuple[str, Listed]:
        """A few of these are common and most are rare. The same query gets the same list."""
        count = len(self._terms)
        terms = [
            self._terms[int(count ** rng.random()) - 1] for _ in range(rng.choice((1, 2, 2, 3)))
        ]
        query = " ".join([self.word, *dict.fromkeys(terms)])
        return query, self._lists[crc32(query.encode()) % LISTS_A_GOAL]


class Site:
    def __init__(self, pages: Sequence[Document], rng: Random) -> None:
        self.meanings = {page.id: meaning_of(page) for page in pages}
        self.appeal = {page.id: rng.betavariate(2, 2) for page in pages}
        by_word = defaultdict(list)
        for page in rng.sample(pages, len(pages)):
            by_word[str((page.fields or {})["word"])].append(page)
        # The engine cannot tell which meaning a bare word has.
        self.lists = {word: _listed(some) for word, some in by_word.items()}
        self.goals = [
            Goal(word, meaning, some, rng)
            for word, some in by_word.items()
            for meaning in dict.fromkeys(map(meaning_of, some))
        ]


def meaning_of(page: Document) -> str:
    return str((page.fields or {})["meaning"])


def _terms(pages: Sequence[Document]) -> list[str]:
    text = " ".join([page.title for page in pages] + [page.snippet for page in pages])
    words = dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", text.lower()))
    return [word for word in words if word not in ENGLISH]


def _listed(pages: Sequence[Document]) -> Listed:
    return [page.id for page in pages], [Result(page.id) for page in pages]
