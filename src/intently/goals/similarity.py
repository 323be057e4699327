"""How alike two results are, and the groups that follow from it."""

from functools import lru_cache

import numpy as np
from fastcluster import linkage
from msgspec import Struct

from intently.text.arrays import Flags, Floats, Ints, cut_tree, membership
from intently.text.result_set import ResultSet

ANCHORS = 200  # only these are compared pairwise, so the cost of a longer list grows linearly
VECTOR_SHARE = 0.25
CHANCE_SIMILARITY = 0.03  # what unrelated English texts reach through their vectors
COMMON_STYLE = 0.3  # how much of the mean likeness of vectors is genre rather than subject
OWN_WEIGHT = 0.1
CUT_BY_TERMS, CUT_WITH_VECTORS = 0.33, 0.38
SHARED_GOAL_BONUS = 0.3


class Similarity(Struct, frozen=True):
    direct: Floats  # every result against the first ANCHORS
    vector_trust: float

    @property
    def cut(self) -> float:
        """Groups whose mean smoothed similarity is above this are one."""
        return CUT_BY_TERMS + self.vector_trust * (CUT_WITH_VECTORS - CUT_BY_TERMS)

    def smoothed(self, extra: Floats | float = 0) -> Floats:
        """Compare results by their neighbours: two snippets on one subject may share no word."""
        direct = self.direct + extra
        anchors = direct.shape[1]
        neighbours = np.maximum(direct - CHANCE_SIMILARITY * self.vector_trust, 0)
        np.fill_diagonal(neighbours, OWN_WEIGHT)
        blended = neighbours @ direct[:anchors]
        lengths = np.sqrt(np.maximum(np.vecdot(blended, neighbours), 1e-9))
        smoothed: Floats = blended @ neighbours[:anchors].T / (lengths[:, None] * lengths[:anchors])
        return smoothed


def compare(results: ResultSet) -> Similarity:
    """Text that the word vectors do not cover rests on its terms alone."""
    trust = results.vector_trust
    weights = np.sqrt(results.terms["count"] * results.rarity())
    if not trust:
        weights[results.is_grammar()] = 0
    terms = results.term_matrix(weights, 2)
    vectors, share = results.vectors, VECTOR_SHARE * trust
    by_vectors = vectors @ vectors[:ANCHORS].T
    by_vectors -= COMMON_STYLE / by_vectors.size * by_vectors.sum()
    direct = (1 - share) * (terms @ terms[:ANCHORS].T) + share * by_vectors
    np.fill_diagonal(direct, 1)
    return Similarity(direct, trust)


@lru_cache(maxsize=ANCHORS)
def _upper_half(size: int) -> Flags:
    return ~np.tri(size, dtype=bool)


def link(smoothed: Floats, cut: float) -> Ints:
    """Average linkage among the anchors; the others join the group that they are close to."""
    anchors = smoothed.shape[1]
    distances = np.subtract(1, smoothed[:anchors][_upper_half(anchors)], dtype=float)
    merges = (
        linkage(distances, "average", preserve_input=False) if anchors > 1 else np.zeros((0, 3))
    )
    groups = cut_tree(merges[merges[:, 2] < 1 - cut], anchors)
    if len(smoothed) == anchors:
        return groups
    count = int(groups.max()) + 1
    members = membership(groups, count)
    closeness = smoothed[anchors:] @ (members / members.sum(axis=0))
    alone = count + np.arange(len(closeness))
    joined = np.where(closeness.max(axis=1) > cut, closeness.argmax(axis=1), alone)
    return np.concatenate([groups, joined])


def group_around(similarity: Similarity, known: Ints) -> Ints:
    """Group by text, while results of one `known` goal stay together and apart from the others'."""
    if known.max() < 0:
        return link(similarity.smoothed(), similarity.cut)
    both = np.outer(known >= 0, known[:ANCHORS] >= 0)
    same = both & np.equal.outer(known, known[:ANCHORS])
    smoothed = similarity.smoothed(SHARED_GOAL_BONUS * (2 * same.astype(np.float32) - both))
    smoothed[both] = -(ANCHORS**2)  # no average can outweigh this
    smoothed[same] = 1
    groups = link(smoothed, similarity.cut)
    goals, first = np.unique(known, return_index=True)
    return np.where(known >= 0, groups[first[np.searchsorted(goals, known)]], groups)
