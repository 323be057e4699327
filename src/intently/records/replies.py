"""Requests to the service, and its replies."""

from typing import Literal

from msgspec import Struct

from intently.records.events import (
    AnyInteraction,
    Fields,
    Id,
    Query,
    QueryKind,
    Result,
    Search,
    Time,
    refuse_epoch_seconds,
)
from intently.records.experiments import Arm
from intently.records.surveys import Dependency


class RankRequest(Struct, frozen=True, forbid_unknown_fields=True):
    results: list[Result]
    query: Query | None = None
    user: Id | None = None
    session: Id | None = None
    context: Query | None = None
    time: Time | None = None
    record: bool = True
    group: bool = True
    personalize: bool = True
    as_group: Id | None = None

    def __post_init__(self) -> None:
        refuse_epoch_seconds(self.time)


class Reason(Struct, frozen=True, gc=False):
    signal: str
    text: str


class TopicChance(Struct, frozen=True, gc=False):
    path: str
    p: float


class Ranked(Struct, frozen=True, gc=False):
    id: str
    score: float
    relevance: float
    original_rank: int
    topics: tuple[TopicChance, ...]
    why: tuple[Reason, ...]


class Found(Ranked, frozen=True, gc=False):
    url: str
    title: str
    snippet: str
    fields: Fields | None


class Goal(Struct, frozen=True):
    label: str
    keywords: list[str]
    share: float
    query: str
    results: list[str]


class Reply(Struct, frozen=True):
    search: str | None
    token: str | None  # for the tracker
    goals: list[Goal]
    kind: QueryKind | None
    click_entropy: float | None


class RankReply(Reply, frozen=True):
    results: list[Ranked]
    arm: Arm | None = None  # in a live experiment
    degraded: str | None = None  # what a fault has taken from this reply


class Failure(Struct, frozen=True):
    source: str
    error: str


class SearchReply(Reply, frozen=True):
    results: list[Found]
    failures: list[Failure]
    correction: str | None
    related: list[str]
    arm: Arm | None = None
    degraded: str | None = None


class Health(Struct, frozen=True, omit_defaults=True):
    status: Literal["ok", "degraded"]
    degraded: str | None = None


class Rejection(Struct, frozen=True):
    index: int
    error: str


class Receipt(Struct, frozen=True):
    accepted: int
    duplicates: int
    rejected: list[Rejection]


class Erased(Struct, frozen=True):
    events: int


class SearchDetail(Struct, frozen=True):
    search: Search
    interactions: list[AnyInteraction]
    satisfaction: float  # an estimate, from 0 to 1
    satisfaction_basis: str  # says so in words
    dependency: Dependency | None  # from its latest survey


class GroupingScores(Struct, frozen=True):
    """Means over feedback sessions."""

    ap: float
    vap: float
    risk: float
    cap: float


class GoalReport(Struct, frozen=True):
    query: str
    searches: int
    feedback_sessions: int
    kind: QueryKind | None
    click_entropy: float | None
    goals: list[Goal]
    scores: GroupingScores | None
    cap_by_k: dict[int, float]


class Problem(Struct, frozen=True):
    """Why a row or file was not read."""

    file: str
    line: int | None
    error: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.error}"


class IndexSummary(Struct, frozen=True):
    read: int
    total: int
    rejected: int
    first_problems: list[Problem]
    rejected_file: str | None


class RankerTrial(Struct, frozen=True):
    """LambdaMART against the fixed fusion, by NDCG@10 on the latest searches."""

    adopted: bool
    verdict: str
    held_out: int = 0
    fusion_ndcg: float | None = None
    learned_ndcg: float | None = None


class LearnSummary(Struct, frozen=True):
    searches: int
    queries: int
    queries_with_goals: int
    ranker: RankerTrial
