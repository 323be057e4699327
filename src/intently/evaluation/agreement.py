"""How far two groupings of the same items agree."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb


def _pairs(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def adjusted_rand_index(truth: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """1 for the same grouping and 0 for chance (Hubert and Arabie 1985)."""
    in_truth, in_found = _pairs(truth), _pairs(found)
    chance = in_truth * in_found / max(comb(len(truth), 2), 1)
    best = (in_truth + in_found) / 2
    return (
        (_pairs(zip(truth, found, strict=True)) - chance) / (best - chance)
        if best > chance
        else 1.0
    )
