"""Removing the texts that no search holds any more."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import bindparam, delete, func, select

from intently.store import counters
from intently.store.database import Database
from intently.store.packing import text_entries
from intently.store.schema import events, texts
from intently.store.transaction import AMONG, Row

_e, _t = events.c, texts.c
_SEARCHES = select(_e.seq, _e.body).where(_e.type == "search")
_AFTER, _SOME = _SEARCHES.where(_e.seq > bindparam("after")), _SEARCHES.where(_e.seq.in_(AMONG))
_LAST = select(
    *(select(func.coalesce(func.max(c), 0)).scalar_subquery() for c in (_e.seq, _t.number))
)
_NUMBERS = select(_t.number)
_DROP = delete(texts).where(_t.number.in_(AMONG)).returning(_t.number)


def sweep_texts(database: Database) -> None:
    """The long reading holds up no writer. What was written meanwhile is then read under the lock."""
    unsettled: list[int] = []  # searches that may yet move their texts out

    def mark(rows: Iterable[Row]) -> None:
        for seq, body in rows:
            numbers, holds_own = text_entries(body)
            is_unused[[number for number in numbers if number <= last_text]] = False
            unsettled.extend([seq] * holds_own)

    with database.reading() as tx:
        [(last_event, last_text)] = tx.rows(_LAST)
        is_unused = np.zeros(last_text + 1, bool)
        for rows in tx.pages(_NUMBERS):
            is_unused[[number for (number,) in rows]] = True
        for rows in tx.pages(_AFTER, after=0) if is_unused.any() else ():
            mark(rows)
    if is_unused.any():
        with database.writing() as tx:
            mark(tx.rows_among(_SOME, unsettled) + tx.rows(_AFTER, after=last_event))
            tx.rows_among(_DROP, np.flatnonzero(is_unused).tolist())
            counters.step(tx, "swept")
