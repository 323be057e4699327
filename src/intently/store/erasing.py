"""Taking events out of the log."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import bindparam, delete, select

from intently.records.events import YEAR_10000_MS
from intently.store import counters, facts, reports, studies
from intently.store.schema import events, sightings, snapshots
from intently.store.tombstones import Tombstones
from intently.store.transaction import AMONG, Transaction

_e, _s = events.c, sightings.c
_THEIRS = select(_e.id).where(_e.person == bindparam("who"), _e.time <= bindparam("until"))
_OLD = select(_e.id).where(_e.time < bindparam("before"), _e.type != "edit")
_DROP = delete(events).where(_e.id.in_(AMONG)).returning(_e.id, _e.person)
_DROP_FOLLOWERS = delete(events).where(_e.search.in_(AMONG)).returning(_e.id, _e.person)
_DROP_SNAPSHOTS = (
    delete(snapshots).where(snapshots.c.person.in_(AMONG)).returning(snapshots.c.person)
)
_DROP_SESSIONS = (
    delete(sightings).where(_s.person == bindparam("who")).returning(_s.session, _s.time)
)
_DROP_OLD_SESSIONS = delete(sightings).where(_s.time < bindparam("before"))


def drop_snapshots(tx: Transaction, people: Iterable[str]) -> None:
    tx.rows_among(_DROP_SNAPSHOTS, people)


def remove(tx: Transaction, ids: Sequence[str]) -> list[str]:
    """Returns the ids of all that went, as a search takes its interactions along."""
    gone = tx.rows_among(_DROP, ids) + tx.rows_among(_DROP_FOLLOWERS, ids)
    drop_snapshots(tx, [person for _, person in gone if person])
    if gone:
        counters.step(tx, "erased")
        facts.drop(tx, ids)
        reports.drop_dashboards(tx)
    return [key for key, _ in gone]


def erase_search(tx: Transaction, search_id: str) -> int:
    Tombstones.opened(tx).bury(gone := remove(tx, [search_id]), {})
    return len(gone)


def erase_person(tx: Transaction, person: str, now: int) -> int:
    """With what they did in each of their sessions before they logged in."""
    sessions = {"s:" + session: time for session, time in tx.rows(_DROP_SESSIONS, who=person)}
    ids = [
        key
        for who, until in (sessions | {person: YEAR_10000_MS}).items()
        for (key,) in tx.rows(_THEIRS, who=who, until=until)
    ]
    drop_snapshots(tx, [person, *sessions])
    studies.drop_person(tx, person)
    # One event from a wrong clock must not shut a session's future out.
    unwanted = {session: min(time, now) for session, time in sessions.items()} | {person: now}
    Tombstones.opened(tx).bury(gone := remove(tx, ids), unwanted)
    counters.step(tx, "erased")  # even with no events, there may have been an account
    return len(gone)


def older_than(tx: Transaction, before: int) -> Iterator[list[str]]:
    """Edits are a person's standing choices, so they never expire."""
    return ([key for (key,) in rows] for rows in tx.pages(_OLD, before=before))


def drop_old_sessions(tx: Transaction, before: int) -> None:
    tx.run(_DROP_OLD_SESSIONS, before=before)
