"""How well each result of a list fits a person's interests."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import sqrt
from operator import attrgetter

import numpy as np

from intently.interests.sums import TERM_SLOTS, Sums, slots_and_signs
from intently.ranking.listing import Listing
from intently.text.arrays import Floats, totals
from intently.text.describe import TERM, stacked
from intently.text.result_set import query_words

VECTOR_SHARE = 0.5
HALF_SURE = 1.5  # evidence at which a match counts half
FAINT = 0.02  # less evidence than this is none
CHANCE = 0.08  # what unrelated pages reach
SAME_GOAL = 0.2  # the cosine above which two results begin to share a goal
_PATH_OF, _CHANCE_OF = attrgetter("path"), attrgetter("p")


def match_terms(listing: Listing, sums: Sequence[Sums], scales: Sequence[float]) -> Floats:
    """A row for each sum of pages: its cosine with each result, by exact terms and by vector.

    `scales` read the sums at the present time. Thin evidence gives a weak match, and chance gives none.
    """
    masses = [one.mass * scale for one, scale in zip(sums, scales, strict=True)]
    count, directions = len(listing), listing.query_directions
    if max(masses) < FAINT:
        return np.zeros((len(sums), count))
    shrink = [1 / one.mass if mass >= FAINT else 0 for one, mass in zip(sums, masses, strict=True)]
    terms, rows = stacked([reading.description.terms for reading in listing.readings], TERM)
    (slots, signs), counts = slots_and_signs(terms["id"]), terms["count"].astype(float)
    weights, asked = (
        signs * np.sqrt(counts),
        [t % TERM_SLOTS for t in query_words(listing.query)[0]],
    )
    by_terms = np.empty((len(sums), count))
    for row, one, by in zip(by_terms, sums, shrink, strict=True):
        table = one.terms * by
        table.put(asked, 0)
        row[:] = totals(rows, table.take(slots) * weights, count) / _length(table)
    by_terms /= np.sqrt(totals(rows, counts, count) + 1e-9)

    vectors = np.array([one.vector * by for one, by in zip(sums, shrink, strict=True)], np.float32)
    vectors -= vectors.dot(directions.T).dot(directions)
    for vector in vectors:
        vector *= VECTOR_SHARE / _length(vector)
    along = listing.vectors.dot(np.concatenate([vectors, directions]).T)
    of_query = along[:, len(sums) :]
    by_vector = along[:, : len(sums)].T / np.sqrt(1.01 - np.vecdot(of_query, of_query))
    sureness = [[mass / (mass + HALF_SURE)] for mass in masses]
    return np.asarray(np.maximum(by_terms + by_vector - CHANCE, 0) * sureness)


def _length(vector: Floats) -> float:
    """The floor keeps rounding noise from being stretched into a match."""
    return sqrt(vector.dot(vector) + 1e-4)


def contrast(match: Floats) -> float:
    """Near 1 where some results fit and others do not, and 0 where all fit alike."""
    ordered = np.sort(match)
    low, high = ordered.item(len(match) // 4), ordered.item(len(match) * 9 // 10)
    return float(min(max(1 - 3 * low / max(high, 1e-9), 0), 1))


def of_the_goal(listing: Listing, match: Floats) -> Floats:
    """Passes a match on to the results that mean the same as the best-matching ones."""
    weights, directions = np.square(match, dtype=np.float32), listing.query_directions
    centre = weights @ listing.vectors
    centre -= (directions @ centre) @ directions
    likeness = listing.vectors @ centre / sqrt(centre @ centre + 1e-9)
    return np.asarray(np.maximum(likeness - SAME_GOAL, 0) * match.max())


class TopicMatcher:
    def __init__(self, listing: Listing) -> None:
        self._count, found = len(listing), list(chain.from_iterable(listing.topics))
        self._rows = np.arange(self._count).repeat(
            np.fromiter(map(len, listing.topics), np.intp, self._count)
        )
        self._paths, chances = (
            list(map(_PATH_OF, found)),
            np.fromiter(map(_CHANCE_OF, found), float, len(found)),
        )
        # A guess counts for less, but not in proportion: the top-level topic is surer than the path.
        sureness = np.bincount(self._rows, chances)[self._rows] + 1e-9
        self._weights = chances / np.maximum(np.sqrt(sureness), sureness)

    def match(self, probabilities: Mapping[str, float]) -> Floats:
        """The mean over each result's topics, as a distance from 0.5. It is never stretched."""
        found = np.fromiter(map(probabilities.__getitem__, self._paths), float, len(self._paths))
        return totals(self._rows, self._weights * (found - 0.5), self._count)
