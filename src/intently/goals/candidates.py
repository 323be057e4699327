"""The phrases that could name each group, best first."""

from itertools import chain

import numpy as np

from intently.goals.wording import Use, as_written
from intently.text.arrays import Floats, Ints, changes, membership, runs, unit
from intently.text.describe import Description, stacked
from intently.text.phrases import PHRASE
from intently.text.result_set import ResultSet
from intently.text.tokens import is_unspaced, spell, word_of

PHRASES, KEYWORDS = 6, 5
USES_COMPARED = 4
QUERY_BONUS = 1.25  # "Jaguar Cars" reads better than "Cars"
TOP_RESULT_BONUS = 6.0  # searchers know a group by its first results
MEANING_EXPONENT = 1.5


class Candidates:
    """A cell is one phrase in one group. Phrases that only repeat the query are left out."""

    def __init__(self, results: ResultSet, groups: Ints, count: int) -> None:
        """`groups` covers the last rows of `results`; learned goals may come before them."""
        self._descriptions = results.descriptions[-len(groups) :]
        uses, rows = stacked([d.phrases for d in self._descriptions], PHRASE)
        opens, closes = results.in_query(uses["first"]), results.in_query(uses["last"])
        kept = np.flatnonzero(~(opens & closes))
        cells = uses["id"][kept].astype(np.int64) * (count + 1) + groups[rows[kept]] + 1
        by_cell, firsts = runs(cells)
        kept = kept[by_cell]
        self._uses, self._rows = uses.take(kept), rows[kept]
        self._bounds = np.append(firsts, len(kept))

        phrase, group = self._uses["id"][firsts], groups[self._rows[firsts]] + 1
        phrase, inside = changes(phrase).cumsum(), self._bounds[1:] - firsts
        quality = self._uses["quality"] * (1 + TOP_RESULT_BONUS / (self._rows + 4))
        # Common in the group and rare outside it. One use proves little.
        fit = (
            np.add.reduceat(quality, firsts) * (inside - 0.7) / np.bincount(phrase, inside)[phrase]
        )
        fit *= np.where((opens | closes)[kept[firsts]], QUERY_BONUS, 1)
        ranked = np.argsort(group * 2 - fit / (fit.max(initial=0) + 1))

        self.phrases = _first_of_each(ranked, group, count, PHRASES)
        if results.vector_trust and (best := list(chain.from_iterable(self.phrases))):
            closeness = self._closeness(results, groups, np.array(best), group[best] - 1)
            score = dict(zip(best, (fit[best] * closeness).tolist(), strict=True))
            for its_cells in self.phrases:
                its_cells.sort(key=score.__getitem__, reverse=True)
        words = ranked[self._uses["length"][firsts[ranked]] == 1]
        self.words = self._spell(_first_of_each(words, group, count, KEYWORDS))

    def uses(self, cell: int) -> list[Use]:
        first, end = self._bounds[cell : cell + 2].tolist()
        some = slice(first, min(end, first + USES_COMPARED))
        return [
            # Running text shows which capitals belong to a name; titles capitalise everything.
            Use(
                self._descriptions[row],
                self._descriptions[row].tokens(),
                at,
                at + length,
                quality / (1 + in_title),
            )
            for row, (*_, quality, at, length, in_title) in zip(
                self._rows[some].tolist(), self._uses[some].tolist(), strict=True
            )
        ]

    def _closeness(self, results: ResultSet, groups: Ints, cells: Ints, of_cell: Ints) -> Floats:
        """How near each phrase's meaning is to its group's: "Coffee" names one better than "Cup"."""
        centres = unit(membership(groups, groups.max() + 1).T @ results.vectors[-len(groups) :])
        uses = self._uses.take(self._bounds[cells])
        meanings = unit(results.phrase_vectors(np.array([uses["first"], uses["last"]]).T))
        closeness = np.maximum(np.einsum("ij,ij->i", meanings, centres[of_cell]), 0.05)
        return np.asarray(closeness ** (MEANING_EXPONENT * results.vector_trust))

    def _spell(self, cells: list[list[int]]) -> list[dict[str, Description]]:
        """Each group's keywords, with a text that holds each."""
        first = self._bounds[list(chain.from_iterable(cells))]
        places = zip(self._rows[first].tolist(), self._uses["at"][first].tolist(), strict=True)
        spelled: list[dict[str, Description]] = [{} for _ in cells]
        for words, its_cells in zip(spelled, cells, strict=True):
            for cell, (row, at) in zip(its_cells, places, strict=False):
                source = self._descriptions[row]
                word = word_of(source.token(at))
                if is_unspaced(word):  # a pair of characters is often only part of a word
                    tokens, (source, *_) = as_written(self.uses(cell))
                    word = spell(tokens).lower()
                words.setdefault(word, source)
        return spelled


def _first_of_each(ranked: Ints, group: Ints, count: int, most: int) -> list[list[int]]:
    bounds = np.searchsorted(group[ranked], np.arange(1, count + 2)).tolist()
    return [ranked[bounds[n] : min(bounds[n + 1], bounds[n] + most)].tolist() for n in range(count)]
