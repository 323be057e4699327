"""One query's results as matrices, with the query's own words taken out."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from intently.text import lexicon
from intently.text.arrays import Flags, Floats, Ints, runs, unit
from intently.text.describe import TERM, Description, stacked, vectors_of
from intently.text.tokens import spaced
from intently.text.word_vectors import DIMENSIONS, vectors_of_words

MAX_QUERY_WORDS = 12
UNCOVERED, COVERED = 0.3, 0.5  # shares of known words; English lists reach 0.55 and more


@lru_cache(maxsize=1024)
def _query_words(query: str) -> tuple[set[int], Floats]:
    """The query's term ids, and an orthonormal basis of its words' vectors."""
    entries, _ = lexicon.look_up(spaced([query]))
    basis = np.zeros((0, DIMENSIONS), np.float32)
    for vector in vectors_of_words(entries["pieces"][:MAX_QUERY_WORDS]):
        rest = vector - (basis @ vector) @ basis
        if rest @ rest > 0.01:
            basis = np.vstack([basis, unit(rest)])
    return set(entries["term"][entries["role"] >= lexicon.WEAK].tolist()), basis


class ResultSet:
    """Terms are held in coordinates: `terms[i]` is in result `rows[i]` and column `columns[i]`."""

    def __init__(self, query: str, descriptions: Sequence[Description]) -> None:
        self.query = query
        self.descriptions = descriptions
        self._query_terms, self._query_basis = _query_words(query)
        terms, rows = stacked([description.terms for description in descriptions], TERM)
        kept = np.flatnonzero(~self.in_query(terms["id"]))
        order, heads = runs(terms["id"][kept])
        kept = kept[order]
        self.terms, self.rows = terms.take(kept), rows[kept]
        self.vocabulary = self.terms["id"][heads]
        self.frequency = np.append(heads[1:], len(kept)) - heads
        self.columns = np.repeat(np.arange(len(heads)), self.frequency)

    def __len__(self) -> int:
        return len(self.descriptions)

    def in_query(self, term_ids: Ints) -> Flags:
        found = np.zeros(len(term_ids), bool)
        for term in self._query_terms:
            found |= term_ids == term
        return found

    @cached_property
    def vector_trust(self) -> float:
        """From 0, where the word vectors do not know the language, to 1."""
        covered = [d.coverage for d in self.descriptions if d.phrases]
        coverage = sum(covered) / max(len(covered), 1)
        return min(max((coverage - UNCOVERED) / (COVERED - UNCOVERED), 0.0), 1.0)

    @cached_property
    def vectors(self) -> Floats:
        """Every result shares the query's direction, which would drown what sets them apart."""
        vectors = vectors_of(self.descriptions)
        return unit(vectors - np.dot(vectors @ self._query_basis.T, self._query_basis))

    def word_vectors(self, term_ids: Ints) -> Floats:
        """Zero for the query's own words."""
        last_use = np.searchsorted(self.terms["id"], term_ids, "right") - 1
        uses = self.terms.take(last_use)
        return vectors_of_words(uses["pieces"] * (uses["id"] == term_ids)[..., None])

    def term_matrix(self, weights: Floats, least_frequency: int = 1) -> Floats:
        """Rows of length 1, less the columns of terms that fewer results hold."""
        lengths = np.sqrt(np.bincount(self.rows, weights * weights, len(self)) + 1e-12)
        common = self.frequency >= least_frequency
        kept = np.flatnonzero(common[self.columns])
        rows = self.rows[kept]
        matrix = np.zeros((len(self), common.sum()), np.float32)
        matrix[rows, (common.cumsum() - 1)[self.columns[kept]]] = weights[kept] / lengths[rows]
        return matrix

    def rarity(self) -> Floats:
        """The inverse document frequency of each entry of `terms`."""
        return np.asarray(np.log1p(len(self) / self.frequency)[self.columns])
