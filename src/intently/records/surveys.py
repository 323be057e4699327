"""The ten factors, and what their ratings come to."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from intently.errors import InputError
from intently.records.events import Factor, QueryKind

Capability = Literal["temporal", "functional", "geographical", "technical"]
Level = Literal["I", "II", "III"]
Grouping = Literal["search", "user", "query", "day", "all"]

RATED_ONLY = "rated-only"  # the context, and the id's start, of a search known only by its ratings

FACTORS: dict[Factor, str] = {
    "F1": "Response time",
    "F2": "Links work",
    "F3": "Result display",
    "F4": "Overall impression",
    "F5": "Technical expertise",
    "F6": "Relevance",
    "F7": "Results justified",
    "F8": "Site descriptions",
    "F9": "Up to date",
    "F10": "Sites reliable",
}
NEEDED = tuple(FACTORS)[:7]


def check_ratings(ratings: Mapping[Any, object]) -> None:
    for factor, rating in ratings.items():
        if factor not in FACTORS:
            raise InputError(f"`ratings`: {factor!r:.40} is not one of the factors F1 to F10")
        if type(rating) is not int or not 1 <= rating <= 10:
            raise InputError(
                f"`ratings`: {factor} ({FACTORS[factor]}) is {rating!r:.40},"
                " not a whole number from 1 to 10"
            )
    if missing := [f"{factor} ({FACTORS[factor]})" for factor in NEEDED if factor not in ratings]:
        raise InputError(f"`ratings`: no answer for {', '.join(missing)}; F1 to F7 are needed")


class Question(Struct, frozen=True):
    factor: Factor
    name: str
    text: str


class SurveyForm(Struct, frozen=True):
    search: str
    query: str | None
    kind: QueryKind | None
    questions: list[Question]


class Dependency(Struct, frozen=True):
    value: float
    published: float  # by the paper's rules, under which a better rating can score less
    level: Level
    dependent: bool
    mean_rating: float
    capabilities: dict[Capability, float]  # mean ratings, from 1 to 10


class Calibration(Struct, frozen=True):
    """A line from the estimate of satisfaction to what this installation's surveys say."""

    slope: float = 1.0
    offset: float = 0.0
    surveys: int = 0  # 0 while there are too few

    def applied(self, estimate: float) -> float:
        return min(max(self.offset + self.slope * estimate, 0.0), 1.0)


class RatedSearch(Struct, frozen=True):
    search: str
    person: str | None
    query: str
    day: int  # from 1970, in UTC
    estimate: float  # of satisfaction, before calibration
    ratings: dict[Factor, int]


class DependencyRow(Struct, frozen=True):
    """Means over the surveys of one search, user, query or day."""

    of: str
    surveys: int
    value: float
    published: float
    level: Level  # the median
    dependent: float  # a share
    mean_rating: float
    temporal: float | None
    functional: float | None
    geographical: float | None
    technical: float | None
