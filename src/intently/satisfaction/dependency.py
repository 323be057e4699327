"""The User Dependency Algorithm (Kohli and Kumar), and its four capability scores."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

from intently.records.events import Factor
from intently.records.surveys import FACTORS, Capability, Dependency

# In thousandths and whole, as sums land exactly on the thresholds.
WEIGHTS = dict(zip(FACTORS, (75, 200, 150, 100, 150, 200, 75, 20, 15, 15), strict=True))
CAPABILITIES: dict[Capability, tuple[Factor, ...]] = {
    "temporal": ("F1",),
    "functional": ("F2", "F3", "F7"),
    "geographical": ("F5", "F9"),
    "technical": ("F6", "F8", "F10"),
}
LOW, MIDDLE, HIGH = range(3)
# The least weight rated high and rated middling, the value with both, and the value with the first alone.
_RULES = ((550, 200, 0.9, 0.7), (500, 300, 0.7, 0.65), (400, 400, 0.6, 0.45), (150, 550, 0.45, 0.2))
LEAST_VALUE, DEPENDENT_ABOVE = 0.2, 0.5

_Pattern = tuple[tuple[int, int], ...]  # each factor's weight and band


def _published(high: int, middle: int, total: int) -> float:
    """Weights are rescaled to the factors that were rated."""
    for least_high, least_middle, both, otherwise in _RULES:
        if high * 1000 >= least_high * total:
            return both if middle * 1000 >= least_middle * total else otherwise
    return LEAST_VALUE


@lru_cache(maxsize=4096)
def _reachable(pattern: _Pattern) -> frozenset[tuple[int, int]]:
    """The high and middling weights of all ratings that are no better in any factor."""
    if not pattern:
        return frozenset([(0, 0)])
    weight, band = pattern[-1]
    steps = ((0, 0), (0, weight), (weight, 0))[: band + 1]
    return frozenset(
        (h + more_h, m + more_m) for h, m in _reachable(pattern[:-1]) for more_h, more_m in steps
    )


def weighted_mean(ratings: Mapping[Factor, float], factors: Iterable[Factor]) -> float | None:
    weights = {factor: WEIGHTS[factor] for factor in factors if factor in ratings}
    total = sum(weight * ratings[factor] for factor, weight in weights.items())
    return round(total / sum(weights.values()), 2) if weights else None


def _level(value: float) -> Literal["I", "II", "III"]:
    return "I" if value >= 0.7 else "II" if value > DEPENDENT_ABOVE else "III"


def dependency_of(ratings: Mapping[Factor, int]) -> Dependency:
    pattern = tuple(
        (w, (ratings[f] > 3) + (ratings[f] > 6)) for f, w in WEIGHTS.items() if f in ratings
    )
    high, middle = (sum(w for w, band in pattern if band == wanted) for wanted in (HIGH, MIDDLE))
    total = sum(weight for weight, _ in pattern)
    value = max(_published(*weights, total) for weights in _reachable(pattern))
    means = {name: weighted_mean(ratings, factors) for name, factors in CAPABILITIES.items()}
    return Dependency(
        value,
        _published(high, middle, total),
        _level(value),
        value > DEPENDENT_ABOVE,
        weighted_mean(ratings, FACTORS) or 0,
        {name: mean for name, mean in means.items() if mean is not None},
    )
