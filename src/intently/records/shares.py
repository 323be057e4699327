"""What one `learn` leaves among the models, so that the next need not read everything again."""

from msgspec import Struct

from intently.records.models import Popular
from intently.records.replies import LearnSummary

# What a key starts with. A query's key follows, or the hash of a person.
QUERY_SHARE, MEMBER_SHARE = "share:", "member:"
CHECKPOINT_KEY = "learn:checkpoint"

Thumbs = dict[str, dict[str, tuple[float, float]]]  # up and down, by group and topic


class Leads(Struct, frozen=True, array_like=True, gc=False):
    """What may relate a popular query to others. People and results are held as hashes."""

    context: str
    popular: Popular
    clicked: list[tuple[int, int]]  # a result, and how many people clicked it
    steps: bytes  # for each search, three int64: its searcher, time and voter


class ClickShare(Struct, frozen=True, array_like=True, gc=False):
    """What the ranker's replay needs to know of one query."""

    searches: int
    has_crowd: bool
    clicks_at: list[float]
    views_at: list[float]
    latest: list[tuple[int, str]]  # the times and ids of searches with a click, latest first


class QueryShare(Struct, frozen=True, array_like=True, gc=False):
    """One query's part in what is learned over all queries."""

    clicks: ClickShare
    goals: int
    suggestion: tuple[str, Leads] | None  # under its name


class MemberShare(Struct, frozen=True):
    thumbs: Thumbs


class Checkpoint(Struct, frozen=True):
    """How far a generation has read. It may hold later events too, which are then read again."""

    events: int
    documents: int
    conditions: str  # under any others, all is done again
    summary: LearnSummary
