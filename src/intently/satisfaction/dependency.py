"""The User Dependency Algorithm (Kohli and Kumar), and its four capability scores."""

from collections.abc import Iterable, Mapping
from functools import cache

from intently.records.events import Factor
from intently.records.surveys import FACTORS, Capability, Dependency, Level

# In thousandths and whole, as sums land exactly on the thresholds.
WEIGHTS = dict(zip(FACTORS, (75, 200, 150, 100, 150, 200, 75, 20, 15, 15), strict=True))
CAPABILITIES: dict[Capability, tuple[Factor, ...]] = {
    "temporal": ("F1",),
    "functional": ("F2", "F3", "F7"),
    "geographical": ("F5", "F9"),
    "technical": ("F6", "F8", "F10"),
}
# The level, the least weight rated high and rated middling, the value with both, and with the first alone.
_RULES: tuple[tuple[Level, int, int, float, float], ...] = (
    ("I", 550, 200, 0.9, 0.7),
    ("II", 500, 300, 0.7, 0.65),
    ("II", 400, 400, 0.6, 0.45),
    ("III", 150, 550, 0.45, 0.2),
)
LEAST_VALUE, DEPENDENT_ABOVE = 0.2, 0.5


def _published(high: int, middle: int, total: int) -> tuple[float, Level]:
    """Weights are rescaled to the factors that were rated."""
    for level, least_high, least_middle, both, otherwise in _RULES:
        if high * 1000 >= least_high * total:
            return both if middle * 1000 >= least_middle * total else otherwise, level
    return LEAST_VALUE, "III"


@cache
def _least_for_each_rule(high: tuple[int, ...], total: int) -> set[int]:
    """The least of these weights that can stay high and still meet each rule."""
    sums = {0}
    for weight in high:
        sums |= {before + weight for before in sums}
    return {
        min((kept for kept in sums if kept * 1000 >= least * total), default=0)
        for _, least, *_ in _RULES
    }


def weighted_mean(ratings: Mapping[Factor, float], factors: Iterable[Factor]) -> float | None:
    weights = {factor: WEIGHTS[factor] for factor in factors if factor in ratings}
    total = sum(weight * ratings[factor] for factor, weight in weights.items())
    return round(total / sum(weights.values()), 2) if weights else None


def dependency_of(ratings: Mapping[Factor, int]) -> Dependency:
    rated = [(weight, ratings[factor]) for factor, weight in WEIGHTS.items() if factor in ratings]
    high = tuple(weight for weight, rating in rated if rating >= 7)
    middle = sum(weight for weight, rating in rated if 4 <= rating < 7)
    total = sum(weight for weight, _ in rated) or 1
    published, level = _published(sum(high), middle, total)
    # Only marking a high factor down to middling can raise the published value, and never the level.
    value = max(
        _published(kept, sum(high) - kept + middle, total)[0]
        for kept in _least_for_each_rule(high, total)
    )
    means = {name: weighted_mean(ratings, factors) for name, factors in CAPABILITIES.items()}
    return Dependency(
        value,
        published,
        level,
        value > DEPENDENT_ABOVE,
        weighted_mean(ratings, FACTORS) or 0,
        {name: mean for name, mean in means.items() if mean is not None},
    )
