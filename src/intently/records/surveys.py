"""The ten factors, and what their ratings come to."""

from typing import Literal

from msgspec import Struct

from intently.records.events import Factor

Capability = Literal["temporal", "functional", "geographical", "technical"]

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


class Dependency(Struct, frozen=True):
    value: float
    published: float  # by the paper's rules, under which a better rating can score less
    level: Literal["I", "II", "III"]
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
    dependent: float  # a share
    mean_rating: float
    temporal: float | None
    functional: float | None
    geographical: float | None
    technical: float | None
