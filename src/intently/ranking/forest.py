"""LambdaMART's trees as plain arrays: read from LightGBM once, then evaluated without it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from intently.ranking.signals import FAMILIES, FAMILY_OF
from intently.records.models import Forest
from intently.text.arrays import Floats


def read_forest(trees: Sequence[Mapping[str, Any]]) -> Forest:
    """From `Booster.dump_model()["tree_info"]`. Each split's gain or loss goes to its signal's family."""
    features, thresholds, below, above = list[int](), list[float](), list[int](), list[int]()
    credits: list[list[float]] = []

    def add(node: Mapping[str, Any], credit: Floats) -> int:
        """Returns the depth."""
        here = len(features)
        features.append(node.get("split_feature", 0))
        thresholds.append(node.get("threshold", 0.0))
        below.append(here)
        above.append(here)
        credits.append(credit.round(5).tolist())
        if "leaf_value" in node:
            return 0
        depths, family = [], FAMILY_OF[node["split_feature"]]
        for links, child in ((below, node["left_child"]), (above, node["right_child"])):
            step = np.zeros(len(FAMILIES))
            step[family] = (
                child.get("leaf_value", child.get("internal_value")) - node["internal_value"]
            )
            links[here] = len(features)
            depths.append(add(child, credit + step))
        return 1 + max(depths)

    roots, depth = [], 0
    for tree in trees:
        roots.append(len(features))
        depth = max(depth, add(tree["tree_structure"], np.zeros(len(FAMILIES))))
    return Forest(roots, depth, features, thresholds, below, above, credits)


class Trees:
    def __init__(self, forest: Forest) -> None:
        self._roots, self._depth = np.array(forest.roots, int), forest.depth
        self._features, self._thresholds = (
            np.array(forest.features, int),
            np.array(forest.thresholds),
        )
        self._next = np.array([forest.below, forest.above], int).T.ravel()
        self._credits = np.array(forest.credits, np.float32).reshape(-1, len(FAMILIES))

    def credits(self, values: Floats) -> Floats:
        """A row for each family. Their sum is the trees' score, but for a constant."""
        count = values.shape[1]
        flat, results, starts = values.ravel(), np.arange(count), self._features * count
        nodes = self._roots.repeat(count).reshape(-1, count)
        for _ in range(self._depth):
            is_above = flat.take(starts.take(nodes) + results) > self._thresholds.take(nodes)
            nodes = self._next.take(2 * nodes + is_above)
        return np.asarray(self._credits.take(nodes, axis=0).sum(axis=0).T)
