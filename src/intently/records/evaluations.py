"""What a replay of the log found."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from intently.records.measures import Verdict

LATEST_SEARCHES = 10_000
Stage = Callable[[str, int, int | None], None]  # what is being done, how far it is, and of how many
Measure = Literal["ndcg", "mrr", "map", "rank_scoring", "average_rank", "rank_distance", "overlap"]


class Figure(Struct, frozen=True):
    """With its 95% interval, unless it comes from one person."""

    value: float
    low: float | None = None
    high: float | None = None


class Gain(Figure, frozen=True):
    """A difference within the same searches, and its test against 0."""

    p: float | None = None


class Comparison(Struct, frozen=True):
    engine: Figure
    click_rate: Figure
    intently: Figure
    over_engine: Gain
    over_click_rate: Gain


class Slice(Struct, frozen=True):
    """Some searches, by NDCG@10. Better and worse are Intently's order against the engine's."""

    searches: int
    people: int
    better: int
    worse: int
    ndcg: Comparison


class GoalScores(Struct, frozen=True):
    """CAP, over the searches that got several goals."""

    searches: int
    ungrouped: Figure
    random_split: Figure
    intently: Figure
    over_ungrouped: Gain
    over_random_split: Gain


class Coverage(Struct):
    searches: int = 0
    learned_from: int = 0
    replayed: int = 0
    scored: int = 0
    partial: int = 0
    without_a_click: int = 0
    in_own_order: int = 0  # of those scored
    is_capped: bool = False
    is_simulated: bool = False


class Evaluation(Struct, frozen=True):
    verdict: Verdict
    notes: list[str]
    coverage: Coverage
    measures: dict[Measure, Comparison]
    overall: Slice | None
    in_engine_order: Slice | None
    by_click_entropy: dict[str, Slice]
    goals: GoalScores | None
