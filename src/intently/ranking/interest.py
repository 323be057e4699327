"""How well each result of a list fits a person's interests."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import sqrt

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


def match_terms(listing: Listing, sums: Sequence[Sums], scales: Sequence[float]) -> Floats:
    """A row for each sum of pages: its cosine with each result, by exact terms and by vector.

    `scales` read the sums at the present time. Thin evidence gives a weak match, and chance gives none.
    """
    masses = np.array([one.mass * scale for one, scale in zip(sums, scales, strict=True)])
    if masses.max() < FAINT:
        return np.zeros((len(sums), len(listing)))
    shrink = [1 / one.mass if mass >= FAINT else 0 for one, mass in zip(sums, masses, strict=True)]
    tables = np.array([one.terms * by for one, by in zip(sums, shrink, strict=True)], np.float32)
    for term in query_words(listing.query)[0]:
        tables[:, term % TERM_SLOTS] = 0
    terms, rows = stacked([reading.description.terms for reading in listing.readings], TERM)
    (slots, signs), counts = slots_and_signs(terms["id"]), terms["count"].copy()
    weights = signs * np.sqrt(counts)
    by_terms = np.array(
        [totals(rows, table.take(slots) * weights, len(listing)) for table in tables]
    )
    by_terms /= np.sqrt(totals(rows, counts, len(listing)) + 1e-9)

    directions = listing.query_directions
    vectors = np.array([one.vector * by for one, by in zip(sums, shrink, strict=True)], np.float32)
    vectors -= np.dot(vectors @ directions.T, directions)
    along = np.concatenate([vectors, directions]) @ listing.vectors.T
    by_vector = along[: len(sums)] / np.sqrt(1.01 - np.square(along[len(sums) :]).sum(axis=0))
    cosines = by_terms / _lengths(tables) + by_vector * (VECTOR_SHARE / _lengths(vectors))
    return np.asarray(np.maximum(cosines - CHANCE, 0) * (masses / (masses + HALF_SURE))[:, None])


def _lengths(rows: Floats) -> Floats:
    """The floor keeps rounding noise from being stretched into a match."""
    return np.asarray(np.sqrt(np.vecdot(rows, rows) + 1e-4)[:, None])


def contrast(match: Floats) -> float:
    """Near 1 where some results fit and others do not, and 0 where all fit alike."""
    ordered = np.sort(match)
    low, high = ordered[len(match) // 4], ordered[len(match) * 9 // 10]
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
        self._rows = np.arange(self._count).repeat(list(map(len, listing.topics)))
        self._paths, chances = (
            [topic.path for topic in found],
            np.array([topic.p for topic in found]),
        )
        # A guess counts for less, but not in proportion: the top-level topic is surer than the path.
        sureness = np.bincount(self._rows, chances)[self._rows] + 1e-9
        self._weights = chances / np.maximum(np.sqrt(sureness), sureness)

    def match(self, probabilities: Mapping[str, float]) -> Floats:
        """The mean over each result's topics, as a distance from 0.5. It is never stretched."""
        leanings = np.array(list(map(probabilities.__getitem__, self._paths))) - 0.5
        return totals(self._rows, self._weights * leanings, self._count)
