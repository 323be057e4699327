"""One query's results as matrices, with the query's own words taken out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from intently.bounded_cache import remembering
from intently.text import lexicon
from intently.text.arrays import Flags, Floats, Ints, Table, runs, totals, unit
from intently.text.describe import TERM, Description, stacked, vectors_of
from intently.text.tokens import spaced
from intently.text.word_vectors import (
    DIMENSIONS,
    NO_PIECE,
    vectors_of_words,
)

MAX_QUERY_WORDS = 12
TELLING_LIST = 10  # in a shorter one, every result may hold a word by chance
UNCOVERED, COVERED = 0.3, 0.5  # shares of known words; English lists reach 0.55 and more


@remembering(1024)
def query_words(query: str) -> tuple[set[int], Floats]:
    """The query's term ids, and an orthonormal basis of its words' vectors."""
    entries, _ = lexicon.look_up(spaced([query]))
    basis = _widened(np.zeros((0, DIMENSIONS), np.float32), entries["pieces"])
    return set(entries["term"][entries["role"] >= lexicon.WEAK].tolist()), basis


def _widened(basis: Floats, pieces: Ints) -> Floats:
    for vector in vectors_of_words(pieces[:MAX_QUERY_WORDS]):
        rest = vector - (basis @ vector) @ basis
        if rest @ rest > 0.01:
            basis = np.concatenate([basis, unit(rest[None])])
    return basis


class ResultSet:
    """Terms are held in coordinates: `terms[i]` is in result `rows[i]` and column `columns[i]`."""

    def __init__(self, query: str, descriptions: Sequence[Description]) -> None:
        self.query = query
        self.descriptions = descriptions
        self._query_terms, self._query_basis = query_words(query)
        terms, rows = stacked([description.terms for description in descriptions], TERM)
        self._hold(terms, rows)
        # What every result says, such as the site's name, sets none apart: it is like the query.
        worded = [description.has_words for description in descriptions]
        if self.frequency.max(initial=0) >= sum(worded) >= TELLING_LIST:
            everywhere = totals(self.columns, np.array(worded)[self.rows]) == sum(worded)
            shared = self.terms[self.frequency.cumsum()[everywhere] - 1]
            self._query_terms = self._query_terms | set(shared["id"].tolist())
            self._query_basis = _widened(self._query_basis, shared["pieces"])
            self._hold(terms, rows)

    def _hold(self, terms: Table, rows: Ints) -> None:
        ids = terms["id"].copy()
        kept = (~self._in_query(ids)).nonzero()[0]
        order, heads = runs(ids[kept])
        kept = kept[order]
        self.terms, self.rows = terms.take(kept), rows[kept]
        self.vocabulary = self.terms["id"][heads]
        self.frequency = np.concatenate((heads[1:], [len(kept)])) - heads
        self.columns = np.arange(len(heads)).repeat(self.frequency)

    def __len__(self) -> int:
        return len(self.descriptions)

    def _in_query(self, term_ids: Ints) -> Flags:
        found = np.zeros(len(term_ids), bool)
        for term in self._query_terms:
            found |= term_ids == term
        return found

    @cached_property
    def vector_trust(self) -> float:
        """From 0, where the word vectors do not know the language, to 1."""
        covered = [d.coverage for d in self.descriptions if d.has_words]
        coverage = sum(covered) / max(len(covered), 1)
        return min(max((coverage - UNCOVERED) / (COVERED - UNCOVERED), 0.0), 1.0)

    @cached_property
    def vectors(self) -> Floats:
        """Every result shares the query's direction, which would drown what sets them apart."""
        vectors = vectors_of(self.descriptions)
        return unit(vectors - np.dot(vectors @ self._query_basis.T, self._query_basis))

    def term_matrix(self, weights: Floats, least_frequency: int = 1) -> Floats:
        """Rows of length 1, less the columns of terms that fewer results hold."""
        lengths = np.sqrt(np.bincount(self.rows, weights * weights, len(self)) + 1e-12)
        common = self.frequency >= least_frequency
        kept = common[self.columns].nonzero()[0]
        rows = self.rows[kept]
        matrix = np.zeros((len(self), common.sum()), np.float32)
        matrix[rows, (common.cumsum() - 1)[self.columns[kept]]] = weights[kept] / lengths[rows]
        return matrix

    def is_grammar(self) -> Flags:
        """For each entry of `terms`, whether it acts as a stop word of a language with no list.

        Most results hold such a word, and it is common enough in the world to be a single piece.
        """
        pieces = self.terms["pieces"][self.frequency.cumsum() - 1]
        is_one_piece = (pieces != NO_PIECE).sum(axis=1) == 1
        return np.asarray((is_one_piece & (self.frequency > len(self) / 2))[self.columns])

    def rarity(self) -> Floats:
        """The inverse document frequency of each entry of `terms`."""
        return np.asarray(np.log1p(len(self) / self.frequency)[self.columns])
