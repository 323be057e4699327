"""A row of facts for each search, kept level with the log."""

from collections.abc import Iterator, Sequence

from sqlalchemy import bindparam, delete, func, select

from intently.behaviour.episodes import Episode
from intently.records.dashboard import SearchFacts
from intently.store.packing import unpack_searches
from intently.store.reading import episodes_of
from intently.store.schema import events, facts
from intently.store.transaction import AMONG, Transaction

_e, _new, _cited = events.c, events.alias().c, events.alias().c
_TOUCHED = select(func.coalesce(_new.search, _new.id)).where(_new.seq > bindparam("after"))
_SEARCHES = (
    select(_e.person, _e.time, _e.body)
    .where(_e.type == "search")
    .order_by(_e.person, _e.time, _e.id)
)
_OF_TOUCHED_PEOPLE = _SEARCHES.where(
    _e.person.in_(select(_cited.person).where(_cited.id.in_(_TOUCHED)))
)
_TOUCHED_OF_NO_ONE = _SEARCHES.where(_e.id.in_(_TOUCHED), _e.person.is_(None))
_LAST = select(func.coalesce(func.max(_e.seq), 0))
_DROP = delete(facts).where(facts.c.id.in_(AMONG)).returning(facts.c.id)
_STILL_THERE = select(_e.id).where(_e.id.in_(AMONG))


def last_place(tx: Transaction) -> int:
    return int(tx.value(_LAST))


def touched_since(tx: Transaction, after: int) -> Iterator[tuple[str | None, Episode]]:
    """By person and time. One new event brings all of a person's searches, as each bears on the next."""
    for statement in (_OF_TOUCHED_PEOPLE, _TOUCHED_OF_NO_ONE) if after else (_SEARCHES,):
        for rows in tx.pages(statement, **({"after": after} if after else {})):
            episodes = episodes_of(tx, unpack_searches(tx, [row[1:] for row in rows]))
            yield from zip((row[0] for row in rows), episodes, strict=True)


def drop(tx: Transaction, ids: Sequence[str]) -> None:
    tx.rows_among(_DROP, ids)


def save(tx: Transaction, rows: Sequence[SearchFacts]) -> None:
    """But for searches that were erased since they were read."""
    drop(tx, ids := [row.id for row in rows])
    there = {key for (key,) in tx.rows_among(_STILL_THERE, ids)}
    tx.insert(facts, SearchFacts._fields, [row for row in rows if row.id in there])
