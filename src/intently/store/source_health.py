"""How often each source was asked, and how often it failed."""

from collections.abc import Iterable

from msgspec import structs
from sqlalchemy import bindparam, select, text

from intently.records.dashboard import SourceHealth
from intently.store.schema import source_days
from intently.store.transaction import Transaction

_s = source_days.c
_ADD = text(
    "INSERT INTO source_days VALUES (:day, :source, :asked, :failed, :last_error)"
    " ON CONFLICT (day, source) DO UPDATE SET asked = source_days.asked + excluded.asked,"
    " failed = source_days.failed + excluded.failed,"
    " last_error = coalesce(nullif(excluded.last_error, ''), source_days.last_error)"
)
_IN_SPAN = (
    select(_s.source, _s.asked, _s.failed, _s.last_error)
    .where(_s.day.between(bindparam("first"), bindparam("last")))
    .order_by(_s.day)
)


def add(tx: Transaction, day: int, counts: Iterable[SourceHealth]) -> None:
    tx.run_each(_ADD, [structs.asdict(one) | {"day": day} for one in counts])


def within(tx: Transaction, first: int, last: int) -> list[SourceHealth]:
    total: dict[str, SourceHealth] = {}
    for row in tx.rows(_IN_SPAN, first=first, last=last):
        total[row[0]] = SourceHealth(*row).after(total.get(row[0]))
    return sorted(total.values(), key=lambda health: health.source)
