"""A row of facts for each search, kept level with the log."""

from collections.abc import Iterator, Sequence

from sqlalchemy import bindparam, delete, func, select

from intently.behaviour.episodes import Episode
from intently.records.dashboard import SearchFacts
from intently.store.reading import episodes_of, numbered_searches
from intently.store.schema import events, facts
from intently.store.transaction import AMONG, PAGE_ROWS, Transaction

_e, _new = events.c, events.alias().c
_IS_NEW = (_new.seq > bindparam("after"), _new.seq <= bindparam("until"))
_TOUCHED = (_e.id == func.coalesce(_new.search, _new.id), _e.type == "search", *_IS_NEW)
_SEARCHERS = select(_e.person).where(*_TOUCHED, _e.person.is_not(None))
_OF_NO_ONE = select(_e.id).where(*_TOUCHED, _e.person.is_(None))
_OF_PEOPLE = select(_e.person, _e.time, _e.id).where(_e.person.in_(AMONG), _e.type == "search")
_LAST = select(func.coalesce(func.max(_e.seq), 0))
_DROP = delete(facts).where(facts.c.id.in_(AMONG)).returning(facts.c.id)
_STILL_THERE = select(_e.id).where(_e.id.in_(AMONG))


def last_place(tx: Transaction) -> int:
    return int(tx.value(_LAST))


def searchers(tx: Transaction, after: int, until: int) -> set[str]:
    """Those with a search that an event between these places has touched."""
    return {who for rows in tx.pages(_SEARCHERS, after=after, until=until) for (who,) in rows}


def searches_of_no_one(tx: Transaction, after: int, until: int) -> list[str]:
    return list({key: None for (key,) in tx.rows(_OF_NO_ONE, after=after, until=until)})


def searches_of(tx: Transaction, people: Sequence[str]) -> list[str]:
    """By person and time."""
    return [key for *_, key in sorted(tx.rows_among(_OF_PEOPLE, people))]


def episodes(tx: Transaction, ids: Sequence[str]) -> Iterator[tuple[str | None, Episode]]:
    """In that order, each with its searcher."""
    for start in range(0, len(ids), PAGE_ROWS):
        place = {key: n for n, key in enumerate(ids[start : start + PAGE_ROWS])}
        found = sorted(numbered_searches(tx, place), key=lambda row: place[row[2].id])
        whole = episodes_of(tx, [search for *_, search in found])
        yield from zip((person for _, person, _ in found), whole, strict=True)


def drop(tx: Transaction, ids: Sequence[str]) -> None:
    tx.rows_among(_DROP, ids)


def save(tx: Transaction, rows: Sequence[SearchFacts]) -> None:
    """But for searches that were erased since they were read."""
    drop(tx, ids := [row.id for row in rows])
    there = {key for (key,) in tx.rows_among(_STILL_THERE, ids)}
    tx.insert(facts, SearchFacts._fields, [row for row in rows if row.id in there])
