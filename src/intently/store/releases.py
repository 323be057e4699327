"""What a private release reads, and the budget that releases have spent."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import cast

from sqlalchemy import bindparam, func, select

from intently.behaviour.release import Item
from intently.errors import UnavailableError
from intently.records.events import Click, Search
from intently.records.exports import Spent
from intently.store.packing import unpack_interaction, unpack_searches
from intently.store.schema import events, releases
from intently.store.transaction import Transaction

_e, _r = events.c, releases.c
_BY_PERSON = (
    select(_e.time, _e.body, _e.type, _e.person)
    .where(_e.person >= bindparam("first"), (_e.type == "search") | (_e.type == "click"))
    .order_by(_e.person)
)
_SPENT = select(func.count(), *(func.coalesce(func.sum(c), 0.0) for c in (_r.epsilon, _r.delta)))


def each_persons_events(tx: Transaction, users_only: bool) -> Iterator[Iterator[Search | Click]]:
    """Searches, without their results, and clicks. Those of no one are left out."""
    for _, own in groupby(_owned(tx, "u:" if users_only else ""), itemgetter(0)):
        yield (event for _, event in own)


def _owned(tx: Transaction, first: str) -> Iterator[tuple[str, Search | Click]]:
    for rows in tx.pages(_BY_PERSON, first=first):  # sessions, "s:", sort before users
        searches = iter(unpack_searches(tx, [row[:2] for row in rows if row[2] == "search"], ()))
        for time, body, kind, person in rows:
            is_search = kind == "search"
            yield (
                person,
                next(searches) if is_search else cast(Click, unpack_interaction(time, body)),
            )


def counted_on_disk(items: Iterable[Item]) -> Iterator[tuple[Item, int]]:
    """In a database with no name, which SQLite deletes, so that memory does not grow with the log."""
    try:
        with closing(sqlite3.connect("")) as scratch:
            scratch.execute("CREATE TABLE items (query, result)")
            scratch.executemany("INSERT INTO items VALUES (?, ?)", items)
            counts = scratch.execute("SELECT query, result, count(*) FROM items GROUP BY 1, 2")
            yield from (((query, result), count) for query, result, count in counts)
    except sqlite3.Error as error:
        raise UnavailableError(f"the log cannot be counted: {error}") from error


def spend(tx: Transaction, time: int, epsilon: float, delta: float) -> None:
    tx.insert(releases, ("time", "epsilon", "delta"), [(time, epsilon, delta)])


def spent(tx: Transaction) -> Spent:
    return Spent(*tx.rows(_SPENT)[0])
