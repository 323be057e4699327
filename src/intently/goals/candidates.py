"""The words that a name for each group could grow from, best first."""

from itertools import pairwise

import numpy as np

from intently.goals.wording import Use, as_written
from intently.text.arrays import Floats, Ints, membership, runs, unit
from intently.text.describe import Description
from intently.text.result_set import ResultSet
from intently.text.tokens import is_unspaced, spell, word_of
from intently.text.word_vectors import vectors_of_words

SEEDS, KEYWORDS = 8, 5
USES_COMPARED = 6
TOP_RESULT_BONUS = 6.0  # searchers know a group by its first results
PHRASE_BONUS = 1.5  # "Jaguar Cars" and "Las Vegas" read better than "Cars" and "Hotel"
MEANING_EXPONENT = 1.5


class Candidates:
    """A cell is one term in one group."""

    def __init__(self, results: ResultSet, groups: Ints, count: int) -> None:
        """`groups` covers the last rows of `results`; learned goals may come before them."""
        self._descriptions = results.descriptions[-len(groups) :]
        kept = results.terms["naming"].nonzero()[0]
        rows, columns = results.rows[kept] - (len(results) - len(groups)), results.columns[kept]
        in_all = np.bincount(columns)
        grouped = (groups[rows] >= 0).nonzero()[0]
        by_cell, firsts = runs(columns[grouped] * count + groups[rows[grouped]])
        grouped = grouped[by_cell]
        self._uses, self._rows = results.terms.take(kept[grouped]), rows[grouped]
        self._bounds = np.concatenate((firsts, [len(grouped)]))

        group, inside = groups[self._rows[firsts]], self._bounds[1:] - firsts
        quality = self._uses["naming"] * (1 + TOP_RESULT_BONUS / (self._rows + 4))
        # Common in the group and rare outside it. One use proves little.
        fit = np.add.reduceat(quality, firsts) * (inside - 0.7) / in_all[columns[grouped[firsts]]]
        ranked = (group * 2 - fit / (fit.max(initial=0) + 1)).argsort()
        starts = group[ranked].searchsorted(np.arange(count + 1))
        places = starts[:-1, None] + np.arange(SEEDS)
        within = places < starts[1:, None]
        best = ranked[places[within]]

        score = (fit * (1 + PHRASE_BONUS * self._in_a_phrase(firsts) / inside))[best]
        if results.vector_trust:
            score *= self._closeness(results, groups, best, group[best])
        spans = list(pairwise([0, *within.sum(axis=1).cumsum().tolist()]))
        by_fit, by_score = best.tolist(), best[np.lexsort((-score, group[best]))].tolist()
        self.seeds = [by_score[start:end] for start, end in spans]
        self._commonest = [by_fit[start:end][:KEYWORDS] for start, end in spans]

    def uses(self, cell: int) -> list[Use]:
        first, end = self._bounds[cell : cell + 2].tolist()
        some = slice(first, min(end, first + USES_COMPARED))
        sources = map(self._descriptions.__getitem__, self._rows[some].tolist())
        return [
            Use(source, source.tokens(), at, at + 1)
            for source, at in zip(sources, self._uses["at"][some].tolist(), strict=True)
        ]

    def _in_a_phrase(self, firsts: Ints) -> Ints:
        """How many of each cell's uses have a neighbour in common with the use before."""
        again = np.zeros(len(self._uses), bool)
        for side in (self._uses["before"], self._uses["after"]):
            again[1:] |= (side[1:] == side[:-1]) & (side[1:] > 0)
        again[firsts] = False
        return np.add.reduceat(again, firsts, dtype=int)

    def _closeness(self, results: ResultSet, groups: Ints, cells: Ints, of_cell: Ints) -> Floats:
        """How near each word's meaning is to its group's: "Coffee" names one better than "Cup"."""
        centres = unit(membership(groups, groups.max() + 1).T @ results.vectors[-len(groups) :])
        meanings = unit(vectors_of_words(self._uses["pieces"][self._bounds[cells], :2]))
        closeness = np.maximum(np.vecdot(meanings, centres[of_cell]), 0.05)
        return np.asarray(closeness ** (MEANING_EXPONENT * results.vector_trust))

    def keywords(self, group: int) -> dict[str, Description]:
        """Each with a text that holds it."""
        words, places = dict[str, Description](), self._uses["at"]
        for cell in self._commonest[group]:
            first = self._bounds.item(cell)
            source = self._descriptions[self._rows.item(first)]
            word = word_of(source.token(places.item(first)))
            if is_unspaced(word):  # a pair of characters is often only part of a word
                tokens, (source, *_) = as_written(self.uses(cell))
                word = spell(tokens).lower()
            words.setdefault(word, source)
        return words
