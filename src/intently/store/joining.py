"""An anonymous session's events pass to the user who is next seen in that session."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, exists, select, text

from intently.interests.choices import Choices
from intently.records.events import person_key
from intently.store.erasing import drop_snapshots
from intently.store.packing import unpack_edit
from intently.store.reading import edits_of
from intently.store.schema import events, sightings
from intently.store.transaction import AMONG, Transaction

# A visitor's reset, pause or removal must not wipe out what the user had before.
JOINING_EDITS = ("set_topic", "set_affinities", "set_site")

_e, _s = events.c, sightings.c
_COLUMNS = tuple(_e.keys())[1:]
_SEEN = text(
    "INSERT INTO sightings VALUES (:session, :person, :time) ON CONFLICT (session, person)"
    " DO UPDATE SET time = excluded.time WHERE excluded.time > sightings.time"
)
_DUE = (
    select(_s.session, _s.person, _s.time)
    .where(
        _s.session.in_(AMONG), exists().where(_e.person == "s:" + _s.session, _e.time <= _s.time)
    )
    .order_by(_s.time, _s.person)
)
_ANONYMOUS = select(events).where(_e.person == bindparam("visitor")).order_by(_e.seq)
_DROP = delete(events).where(_e.seq.in_(AMONG)).returning(_e.seq)

Sighting = tuple[str, str | None, int]  # a session, its user if any, and the time


def join_sessions(tx: Transaction, seen: Sequence[Sighting]) -> None:
    """Call it once the events are in."""
    latest: dict[tuple[str, str], int] = {}
    for session, user, time in seen:
        if user is not None and time >= latest.get((session, user), 0):
            latest[session, user] = time
    if latest:
        rows = [
            {"session": session, "person": person_key(user, None), "time": time}
            for (session, user), time in latest.items()
        ]
        tx.run_each(_SEEN, rows)
    for session, person, until in tx.rows_among(_DUE, [session for session, _, _ in seen]):
        _hand_over(tx, "s:" + session, person, until)


def _hand_over(tx: Transaction, visitor: str, person: str, until: int) -> None:
    """The rows go in again, as profiles read on from the last place that they saw."""
    rows = [dict(zip(_e.keys(), row, strict=True)) for row in tx.rows(_ANONYMOUS, visitor=visitor)]
    forgetting = Choices.of(edits_of(tx, visitor)).forgetting
    times = {row["id"]: row["time"] for row in rows if row["type"] == "search"}
    moving = []
    for row in rows:
        time = times.get(row["search"], row["time"])  # an interaction goes with its search
        if row["type"] == "edit":
            wanted = unpack_edit(time, row["body"]).action in JOINING_EDITS
            wanted = wanted and time > forgetting.reset_at
        else:
            wanted = not forgetting.ignores(time)
        if wanted and time <= until:
            moving.append(row | {"person": person})
    if moving:
        drop_snapshots(tx, [visitor])  # no later erasure of these events would find it
        tx.rows_among(_DROP, [row["seq"] for row in moving])
        tx.insert(events, _COLUMNS, [tuple(row.values())[1:] for row in moving])
