"""From a taxonomy's words and labelled pages to the vectors that a text is compared with."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from fastcluster import linkage

from intently.text.arrays import Floats, Ints, cut_tree, membership, unit
from intently.topics.taxonomy import lineage

TEXTS_A_CENTRE = 4
MOST_CENTRES, MOST_TEXTS = 40, 1000  # for each branch
HUB_SAMPLE = 2000


def branch_of(path: str) -> str:
    """The topic at the second level, or at the top if that is all there is."""
    return lineage(path)[-2:][0]


def branch_centres(labels: Sequence[str], vectors: Floats) -> tuple[list[str], Floats]:
    """A few for each branch, in the order of their paths: a branch has corners that one mean would miss."""
    rows = defaultdict(list)
    for n, label in enumerate(labels):
        rows[branch_of(label)].append(n)
    branches, centres = [], []
    for branch in sorted(rows, key=lambda path: path.split("/")):
        own = vectors[rows[branch][:: len(rows[branch]) // MOST_TEXTS + 1]]
        # An unreadable text is equally far from all others, so rounding would decide its cluster.
        own = own[own.any(axis=1)] if own.any() else own[:1]
        count = min(max(round(len(own) / TEXTS_A_CENTRE), min(len(own), 2)), MOST_CENTRES)
        merges = linkage(own, "ward")[: len(own) - count] if len(own) > count else np.zeros((0, 2))
        centres.append(membership(cut_tree(merges, len(own)), count).T @ own)
        branches += [branch] * count
    return branches, unit(np.concatenate(centres))


def hubness(
    centres: Floats, their_tops: Ints, vectors: Floats, tops: Ints, sharpness: float
) -> Floats:
    """How much each centre draws texts from other top-level topics, as a logit."""
    some = slice(None, None, len(vectors) // HUB_SAMPLE + 1)
    foreign = tops[some, None] != their_tops
    pull = np.exp(vectors[some] @ centres.T * sharpness) * foreign
    return np.asarray(np.log((pull.sum(axis=0) + 20) / (foreign.sum(axis=0) + 20)))
