"""Many surveys, added up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from intently.records.days import date_of
from intently.records.surveys import FACTORS, DependencyRow, Grouping, RatedSearch
from intently.satisfaction.dependency import CAPABILITIES, dependency_of

WEAKEST = 3
_KEYS: dict[Grouping, Callable[[RatedSearch], str]] = {
    "search": lambda rated: rated.search,
    "user": lambda rated: (rated.person or "").removeprefix("u:"),
    "query": lambda rated: rated.query,
    "day": lambda rated: date_of(rated.day),
    "all": lambda _: "all",
}


def _mean(values: Iterable[float | None]) -> float | None:
    given = [value for value in values if value is not None]
    return round(fmean(given), 2) if given else None


def dependency_rows(surveys: Iterable[RatedSearch], by: Grouping) -> list[DependencyRow]:
    groups = defaultdict(list)
    for rated in surveys:
        groups[_KEYS[by](rated)].append(dependency_of(rated.ratings))
    return [
        DependencyRow(
            key,
            len(scores),
            round(fmean(score.value for score in scores), 3),
            round(fmean(score.published for score in scores), 3),
            sorted(score.level for score in scores)[len(scores) // 2],
            round(fmean(score.dependent for score in scores), 3),
            round(fmean(score.mean_rating for score in scores), 2),
            *(_mean(score.capabilities.get(name) for score in scores) for name in CAPABILITIES),
        )
        for key, scores in sorted(groups.items())
    ]


def weakest_factors(surveys: Sequence[RatedSearch]) -> list[tuple[str, float]]:
    means = {name: _mean(rated.ratings.get(f) for rated in surveys) for f, name in FACTORS.items()}
    rated = [(name, mean) for name, mean in means.items() if mean is not None]
    return sorted(rated, key=lambda pair: pair[1])[:WEAKEST]
