"""How well each result of a list fits a person's interests."""

from collections.abc import Mapping

import numpy as np

from intently.interests.sums import Sums, slots_and_signs
from intently.ranking.listing import Listing
from intently.text.arrays import Floats, totals
from intently.text.describe import TERM, stacked
from intently.text.result_set import query_words

VECTOR_SHARE = 0.5
HALF_SURE = 1.5  # evidence at which a match counts half
SAME_GOAL = 0.2  # the cosine above which two results begin to share a goal


class TermMatcher:
    """Cosines between results and sums of pages, by vector and by exact terms."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        terms, self._rows = stacked(
            [reading.description.terms for reading in listing.readings], TERM
        )
        self._slots, signs = slots_and_signs(terms["id"])
        counts = terms["count"]
        self._weights = signs * np.sqrt(counts / totals(self._rows, counts)[self._rows])
        self._query_slots, _ = slots_and_signs(
            np.array(list(query_words(listing.query)[0]), np.int64)
        )

    def match(self, sums: Sums, scale: float) -> Floats:
        """`scale` reads the sums at the present time. Thin evidence gives a weak match."""
        listing, mass = self._listing, sums.mass * scale
        table = sums.terms * (scale / mass)
        table[self._query_slots] = 0
        by_terms = totals(self._rows, table[self._slots] * self._weights, len(listing))
        vector = sums.vector * (scale / mass)
        vector -= (listing.query_directions @ vector) @ listing.query_directions
        by_vector = listing.distinct_vectors @ vector.astype(np.float32)
        # The floors keep rounding noise from being stretched into a match.
        cosines = by_terms / np.sqrt(table @ table + 1e-4) + VECTOR_SHARE * by_vector / np.sqrt(
            vector @ vector + 1e-4
        )
        return np.asarray(cosines * (mass / (mass + HALF_SURE)))


def contrast(match: Floats) -> float:
    """Near 1 where some results fit and others do not, and 0 where all fit alike."""
    ordered = np.sort(match)
    low, high = ordered[len(match) // 4], ordered[len(match) * 9 // 10]
    return float(min(max(1 - 3 * low / max(high, 1e-9), 0), 1))


def of_the_goal(listing: Listing, match: Floats) -> Floats:
    """The mean match of the results that mean the same as each one."""
    vectors = listing.distinct_vectors
    alike = np.maximum(vectors @ vectors[:100].T - SAME_GOAL, 0)
    return np.asarray(alike @ match[:100].astype(np.float32) / (alike.sum(axis=1) + 0.1))


class TopicMatcher:
    def __init__(self, listing: Listing) -> None:
        self._count = len(listing)
        topics = [reading.topics for reading in listing.readings]
        self._rows = np.repeat(np.arange(len(topics)), list(map(len, topics)))
        self._paths = [topic.path for own in topics for topic in own]
        chances = np.array([topic.p for own in topics for topic in own])
        # A guess counts for less, but not in proportion: the top-level topic is surer than the path.
        sureness = totals(self._rows, chances)[self._rows] + 1e-9
        self._weights = chances / np.maximum(np.sqrt(sureness), sureness)

    def match(self, probabilities: Mapping[str, float]) -> Floats:
        """The mean over each result's topics, as a distance from 0.5. It is never stretched."""
        leanings = np.array(list(map(probabilities.__getitem__, self._paths))) - 0.5
        return totals(self._rows, self._weights * leanings, self._count)
