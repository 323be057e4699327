"""How well each result of a list fits a person's interests."""

from collections.abc import Mapping, Sequence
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
    terms, rows = stacked([reading.description.terms for reading in listing.readings], TERM)
    slots, signs = slots_and_signs(terms["id"])
    weights = signs * np.sqrt(terms["count"])
    asked = [term % TERM_SLOTS for term in query_words(listing.query)[0]]
    directions, lengths = (
        listing.query_directions,
        np.sqrt(totals(rows, terms["count"], len(listing)) + 1e-9),
    )
    matches = np.zeros((len(sums), len(listing)))
    for match, one, scale in zip(matches, sums, scales, strict=True):
        if (mass := one.mass * scale) < FAINT:
            continue
        table, vector = one.terms / one.mass, one.vector / one.mass
        table[asked] = 0
        vector -= (directions @ vector) @ directions
        # The floors keep rounding noise from being stretched into a match.
        by_terms = totals(rows, table[slots] * weights, len(listing)) / (
            lengths * sqrt(table @ table + 1e-4)
        )
        by_vector = listing.distinct_vectors @ vector.astype(np.float32)
        cosines = by_terms + by_vector * (VECTOR_SHARE / sqrt(vector @ vector + 1e-4))
        match += np.maximum(cosines - CHANCE, 0) * (mass / (mass + HALF_SURE))
    return matches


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
        topics = listing.topics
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
