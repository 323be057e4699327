"""The published suggestions, which live among the models, and a person's latest queries."""

from collections.abc import Iterable
from functools import partial

from sqlalchemy import bindparam, select

from intently.behaviour.popular import FEW_QUERIES
from intently.records.models import Popular, Suggestions
from intently.store.models import CURRENT, LAST_CHARACTER, decode
from intently.store.packing import answered_query
from intently.store.schema import events, models
from intently.store.transaction import AMONG, Transaction
from intently.text.queries import query_key

# What a key starts with. A name follows, or for related queries the query's key.
POPULAR, BEGINNING, RELATED = "popular:", "beginning:", "related:"
LATEST_EVENTS, LATEST_SEARCHES = 1000, 100
_e, _m = events.c, models.c

_PUBLISHED = select(_m.body).where(_m.generation == CURRENT.scalar_subquery())
_IN_RANGE = _m.key.between(bindparam("first"), bindparam("last"))
_ONE = _PUBLISHED.where(_m.key == bindparam("name"))
_SOME = _PUBLISHED.where(_m.key.in_(AMONG))
_FEW = _PUBLISHED.where(_IN_RANGE).limit(FEW_QUERIES)
_OWN = select(_e.seq).where(_e.person == bindparam("person")).order_by(_e.seq.desc())
_OWN_SEARCHES = (
    select(_e.time, _e.body)
    .where(_e.seq.in_(_OWN.limit(LATEST_EVENTS).correlate(None)), _e.type == "search")
    .order_by(_e.seq.desc())
    .limit(LATEST_SEARCHES)
)


_decode_popular = partial(decode, kind=Popular)
_decode_list = partial(decode, kind=Suggestions)


def name_of(normalised: str, context: str | None) -> str:
    """Names sort by context and then by query, so those with one beginning lie together."""
    return query_key(None, context) + normalised


def completing(tx: Transaction, name: str) -> list[Popular]:
    """Holds the commonest queries whose names begin so."""
    return _listed(tx, BEGINNING + name) or [
        _decode_popular(body) for (body,) in tx.rows(_FEW, **_starting(POPULAR + name))
    ]


def related_to(tx: Transaction, key: str) -> list[Popular]:
    return _listed(tx, RELATED + key)


def popular_among(tx: Transaction, names: Iterable[str]) -> list[Popular]:
    return [_decode_popular(body) for (body,) in tx.rows_among(_SOME, (POPULAR + n for n in names))]


def latest_queries(tx: Transaction, person: str, context: str | None) -> list[tuple[int, str]]:
    """The time and text of those that found something, the latest first."""
    rows = sorted(tx.rows(_OWN_SEARCHES, person=person), key=lambda row: -row[0])
    asked = ((time, answered_query(body, context)) for time, body in rows)
    return [(time, query) for time, query in asked if query]


def _listed(tx: Transaction, key: str) -> list[Popular]:
    body = tx.value(_ONE, name=key)
    return [] if body is None else _decode_list(body).best


def _starting(key: str) -> dict[str, str]:
    return {"first": key, "last": key + LAST_CHARACTER}
