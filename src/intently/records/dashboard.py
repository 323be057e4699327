"""What the dashboard shows. Days count from 1970, in UTC."""

from typing import NamedTuple

from msgspec import Struct

from intently.records.measures import Mean, Verdict
from intently.records.replies import GoalReport
from intently.records.surveys import Calibration, DependencyRow


class SearchFacts(NamedTuple):
    """One search, boiled down."""

    id: str
    day: int
    person: str | None
    query_key: str
    query: str
    context: str
    is_empty: int
    clicks: int
    ups: int
    downs: int
    satisfaction: float  # estimated, before calibration
    ratings: str | None  # its latest survey's, as JSON
    overlap: float | None = None
    # Of the opened results: their mean rank and rank score, in Intently's order and in the engine's.
    rank: float | None = None
    engine_rank: float | None = None
    score: float | None = None
    engine_score: float | None = None
    best_score: float | None = None
    experiment: str | None = None  # its set-up, as JSON
    # The arm, a space and who was put in it, which a later login leaves as it was.
    arm: str | None = None
    outcome: float | None = None


class Day(Struct, frozen=True):
    date: str
    searches: int
    people: int
    with_a_click: int
    with_no_results: int
    thumbs_up: int
    thumbs_down: int
    estimated_satisfaction: float
    overlap: float | None
    rank_distance: float | None
    average_rank: float | None
    engine_average_rank: float | None
    rank_scoring: float | None
    engine_rank_scoring: float | None


class QueryRow(Struct, frozen=True):
    query: str
    context: str
    searches: int
    with_a_click: int
    with_no_results: int
    estimated_satisfaction: float


class AmbiguousQuery(Struct, frozen=True):
    query: str
    context: str
    searches: int
    click_entropy: float
    goals: str


class NeglectedGoal(Struct, frozen=True):
    query: str
    context: str
    goal: str
    searches: int
    demand: float
    share_of_top_ten: float
    best_rank: int


class ShownResult(Struct, frozen=True):
    place: int
    title: str
    is_clicked: bool
    seconds: float | None


class PoorSearch(Struct, frozen=True):
    id: str
    date: str
    query: str
    estimated_satisfaction: float
    mean_rating: float | None
    weakest_factors: list[tuple[str, float]]
    shown: list[ShownResult]


class PoorQuery(Struct, frozen=True):
    row: QueryRow
    weakest_factors: list[tuple[str, float]]
    example: PoorSearch


class SourceHealth(Struct, frozen=True):
    source: str
    asked: int
    failed: int
    last_error: str

    def after(self, earlier: "SourceHealth | None") -> "SourceHealth":
        if earlier is None:
            return self
        counts = (earlier.asked + self.asked, earlier.failed + self.failed)
        return SourceHealth(self.source, *counts, self.last_error or earlier.last_error)


class Exploration(Struct, frozen=True):
    """One query's goals, looked at closely."""

    report: GoalReport
    context: str
    cap_by_k: dict[int, float]
    terms: list[dict[str, int]]  # for each goal, how many of its results have each keyword
    sessions: list[tuple[str, int]]  # the commonest click patterns, such as 0111


class Dashboard(Struct, frozen=True):
    made: int
    days: list[Day]
    rank_distance: Mean | None
    rank_scoring_gain: Mean | None  # paired by day
    experiment: Verdict | None
    calibration: Calibration
    poor_queries: list[PoorQuery]
    poor_searches: list[PoorSearch]
    no_results: list[QueryRow]
    no_clicks: list[QueryRow]
    ambiguous: list[AmbiguousQuery]
    neglected: list[NeglectedGoal]
    dependency: dict[str, list[DependencyRow]]  # of all, and by day, query and user
