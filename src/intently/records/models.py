"""What `learn` publishes. All of it can be rebuilt from the log."""

from msgspec import Struct

from intently.records.replies import QueryKind
from intently.settings import GoalMethod

# Raise it when a stored model would be misread: older ones are then ignored until the next `learn`.
MODEL_FORMAT = 1


class ClickTally(Struct, frozen=True):
    """One query's clicks and views. Views stay by position, so any position bias can be applied."""

    results: list[str]
    clicks: list[float]
    clicks_at: list[float]
    # Result `viewed[i]` was shown at `positions[i]` to `views[i]` people.
    viewed: list[int]
    positions: list[int]
    views: list[float]


class LearnedGoal(Struct, frozen=True):
    demand: float  # how many people wanted it
    members: list[str]
    terms: list[int]
    weights: list[float]
    vector: bytes


class QueryModel(Struct, frozen=True):
    tally: ClickTally
    kind: QueryKind
    click_entropy: float
    method: GoalMethod
    goals: list[LearnedGoal]


class SiteModel(Struct, frozen=True):
    usual_click_rates: list[float]
