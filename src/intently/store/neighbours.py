"""What the estimate for one search rests on."""

from sqlalchemy import bindparam, exists, select, tuple_

from intently.records.events import BOOKMARKS, Search
from intently.store import counters
from intently.store.packing import unpack_searches
from intently.store.schema import events, facts
from intently.store.transaction import Transaction

_e = events.c
_IS_THEIRS = _e.person == bindparam("person")
_DIGESTED = select(facts.c.satisfaction).where(
    facts.c.id == bindparam("key"),
    facts.c.person == bindparam("person"),
    ~exists().where(_IS_THEIRS, _e.seq > bindparam("after")),
)
_PLACE, _HERE = tuple_(_e.time, _e.id), tuple_(bindparam("at"), bindparam("key"))
_THEIRS = select(_e.time, _e.body).where(_IS_THEIRS, _e.type == "search").limit(bindparam("most"))
_BEFORE = _THEIRS.where(_PLACE < _HERE).order_by(_e.time.desc(), _e.id.desc())
_AFTER = _THEIRS.where(_PLACE > _HERE).order_by(_e.time, _e.id)


def digested_estimate(tx: Transaction, person: str, search: Search) -> float | None:
    """None if the person has done anything since."""
    after = counters.value(tx, "digested")
    estimate: float | None = tx.value(_DIGESTED, key=search.id, person=person, after=after)
    return estimate


def around(tx: Transaction, person: str, search: Search, most: int) -> list[list[Search]]:
    """The person's searches before it, and after it, nearest first. Bookmarks are no searches."""
    sides = []
    for statement in (_BEFORE, _AFTER):
        asked = most
        while True:
            rows = tx.rows(statement, person=person, at=search.at, key=search.id, most=asked)
            found = [near for near in unpack_searches(tx, rows) if near.context != BOOKMARKS]
            if len(found) >= most or len(rows) < asked:
                break
            asked *= 8
        sides.append(found[:most])
    return sides
