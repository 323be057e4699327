"""What `learn` publishes. All of it can be rebuilt from the log."""

from msgspec import Struct

from intently.records.events import QueryKind
from intently.settings import GoalMethod

# Raise it when a stored model would be misread: older ones are then ignored until the next `learn`.
MODEL_FORMAT = 1
SITE_KEY = "site"  # a query's model is under its key; store/suggestions.py has keys of its own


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


class Popular(Struct, frozen=True, array_like=True, gc=False):
    """A query that may be shown to anyone."""

    query: str
    people: int


class Suggestions(Struct, frozen=True, array_like=True):
    best: list[Popular]


class TasteModel(Struct, frozen=True):
    """Linear maps from a result's vector and fields to the few directions in which people differ."""

    numeric_fields: list[str]
    quantiles: list[list[float]]
    # float32, a row for each feature: its weight in the crowd's liking, then in each direction
    weights: bytes
    liking_offset: float
    popularity: list[float]  # how a result's popularity bears on each direction


class Forest(Struct, frozen=True):
    """All trees' nodes in one table. A leaf leads to itself."""

    roots: list[int]
    depth: int
    features: list[int]
    thresholds: list[float]
    below: list[int]
    above: list[int]
    credits: list[list[float]]  # for a leaf, what each family of signals adds on the way to it


class LearnedRanker(Struct, frozen=True):
    weights: list[float]
    forest: Forest
    taste: TasteModel
    calibration: tuple[float, float]  # from score to the log-odds of a click


class SiteModel(Struct, frozen=True):
    usual_click_rates: list[float]
    basis: str  # the encoder and topics that `groups` and `ranker` rest on
    groups: dict[str, dict[str, tuple[float, float]]]  # thumbs up and down, by group and topic
    ranker: LearnedRanker | None
    events_seen: int
    settings: str  # those that `learn` depends on
