"""Sums over the facts of the searches from day `first` to day `last`."""

from typing import Any, Literal

import msgspec
from sqlalchemy import ColumnElement, Float, Select, bindparam, case, func, select

from intently.records.dashboard import Day, QueryRow
from intently.records.days import LAST_DAY, date_of
from intently.records.events import Factor
from intently.records.surveys import RATED_ONLY, RatedSearch
from intently.store.schema import facts
from intently.store.transaction import Transaction

LEAST_SEARCHES = 3  # before a query is blamed for its searchers' bad luck
LATEST_SURVEYS = 20_000

Span = dict[str, int]  # `first` and `last`
ALL_TIME: Span = {"first": 0, "last": LAST_DAY}
QueryOrder = Literal["commonest", "least satisfying", "no results", "no clicks"]

_f = facts.c
_IN_SPAN = _f.day.between(bindparam("first"), bindparam("last"))
_SEARCHES, _EMPTY, _SATISFACTION = func.count(), func.sum(_f.is_empty), func.avg(_f.satisfaction)
_CLICKED = func.count(case((_f.clicks > 0, 1)))
_DISTANCE = _f.engine_rank - _f.rank


def _scoring(scores: ColumnElement[Any]) -> ColumnElement[Any]:
    return 100 * func.sum(scores) / func.nullif(func.sum(_f.best_score), 0, type_=Float)


def _summing(*columns: ColumnElement[Any]) -> Select[Any]:
    return select(*columns).where(_IN_SPAN, _f.context != RATED_ONLY)


_LAST_DAY = select(func.max(_f.day)).where(_f.day <= bindparam("today"))
_DAYS = (
    _summing(
        *(_f.day, _SEARCHES, func.count(_f.person.distinct()), _CLICKED, _EMPTY),
        *(func.sum(_f.ups), func.sum(_f.downs), _SATISFACTION),
        *map(func.avg, (_f.overlap, _DISTANCE, _f.rank, _f.engine_rank)),
        *map(_scoring, (_f.score, _f.engine_score)),
    )
    .group_by(_f.day)
    .order_by(_f.day)
)
_DISTANCES = _summing(func.count(_DISTANCE), func.sum(_DISTANCE), func.sum(_DISTANCE * _DISTANCE))
_BY_QUERY = (
    _summing(_f.query, _f.context, _SEARCHES, _CLICKED, _EMPTY, _SATISFACTION)
    .where(_f.query != "")
    .group_by(_f.query, _f.context)
    .limit(bindparam("most"))
)
_COMMONEST = (_SEARCHES.desc(), _f.query)
_QUERIES: dict[QueryOrder, Select[Any]] = {
    "commonest": _BY_QUERY.order_by(*_COMMONEST),
    "least satisfying": _BY_QUERY.having(_SEARCHES >= LEAST_SEARCHES, _EMPTY < _SEARCHES).order_by(
        _SATISFACTION, *_COMMONEST
    ),
    "no results": _BY_QUERY.having(_EMPTY > 0).order_by(_EMPTY.desc(), _f.query),
    "no clicks": _BY_QUERY.having(_CLICKED == 0, _EMPTY < _SEARCHES).order_by(*_COMMONEST),
}
_WORST = (
    _summing(_f.id, _f.satisfaction)
    .where(_f.is_empty == 0)
    .order_by(_f.satisfaction, _f.day.desc(), _f.id)
    .limit(bindparam("most"))
)
# The key is looked up, as normalising a normalised query can change it again.
_same = facts.alias().c
_KEY = select(_same.query_key).where(
    _same.query == bindparam("query"), _same.context == bindparam("context")
)
_WORST_OF_QUERY = _WORST.where(_f.query_key == _KEY.limit(1).scalar_subquery())
_RATED = (
    select(_f.id, _f.person, _f.query, _f.day, _f.satisfaction, _f.ratings)
    .where(_IN_SPAN, _f.ratings.is_not(None))
    .order_by(_f.day.desc(), _f.id)
    .limit(bindparam("most"))
)
_decode_ratings = msgspec.json.Decoder(dict[Factor, int]).decode


def last_day(tx: Transaction, today: int) -> int:
    """The latest with a search. One wrong clock must not move it."""
    return int(tx.value(_LAST_DAY, today=today) or today)


def days(tx: Transaction, span: Span) -> list[Day]:
    return [Day(date_of(day), *sums) for day, *sums in tx.rows(_DAYS, **span)]


def distance_sums(tx: Transaction, span: Span) -> tuple[int, float, float]:
    [(count, total, squares)] = tx.rows(_DISTANCES, **span)
    return count, total or 0, squares or 0


def queries(tx: Transaction, span: Span, order: QueryOrder, most: int) -> list[QueryRow]:
    return [QueryRow(*row) for row in tx.rows(_QUERIES[order], most=most, **span)]


def worst_searches(
    tx: Transaction, span: Span, most: int, of: QueryRow | None = None
) -> list[tuple[str, float]]:
    """Ids and estimates, of all queries or of one."""
    if of is None:
        return tx.rows(_WORST, most=most, **span)
    return tx.rows(_WORST_OF_QUERY, most=most, query=of.query, context=of.context, **span)


def rated_searches(tx: Transaction, span: Span) -> list[RatedSearch]:
    rows = tx.rows(_RATED, most=LATEST_SURVEYS, **span)
    return [
        RatedSearch(key, who, query, day, estimate, _decode_ratings(ratings))
        for key, who, query, day, estimate, ratings in rows
    ]
