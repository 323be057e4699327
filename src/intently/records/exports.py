"""What leaves an installation: judgments, and private releases."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

ExportFormat = Literal["native", "parquet", "ubi", "qrels", "quepid"]


class JudgedQuery(Struct, frozen=True):
    id: str
    query: str
    grades: dict[str, int]  # by result, best first


class JudgmentSummary(Struct):
    queries: int = 0
    judgments: int = 0
    too_little_evidence: int = 0  # queries
    other_contexts: int = 0


class Budget(Struct, frozen=True, forbid_unknown_fields=True):
    """What one release may spend, and on how many of each person's queries and pairs."""

    epsilon: Annotated[float, Meta(ge=0.01, le=20)] = 1.0
    delta: Annotated[float, Meta(ge=1e-12, le=1e-3)] = 1e-6
    per_person: Annotated[int, Meta(ge=1, le=100)] = 2


class Spent(Struct, frozen=True):
    releases: int
    epsilon: float
    delta: float


class Published(Struct, frozen=True, order=True):
    query: str
    result: str  # empty for the query itself
    people: int  # with noise


class Release(Struct, frozen=True):
    items: list[Published]
    epsilon: float
    delta: float
    people_needed: int  # for an even chance of being released
    spent: Spent  # by all releases so far
