"""What each person did in an experiment, from the facts of their searches."""

from sqlalchemy import bindparam, func, select

from intently.store.schema import facts
from intently.store.transaction import Transaction

_f = facts.c
_LATEST = (
    select(_f.experiment).where(_f.experiment.is_not(None)).order_by(_f.day.desc(), _f.id.desc())
).limit(1)
_SEARCHES = (
    select(_f.arm, _f.day, _f.outcome, func.min(_f.day).over(partition_by=_f.arm).label("first"))
    .where(_f.experiment == bindparam("which"))
    .subquery()
    .c
)
_PEOPLE = select(
    _SEARCHES.arm,
    func.min(_SEARCHES.day),
    func.count(),
    func.avg(_SEARCHES.outcome).filter(_SEARCHES.day < _SEARCHES.first + bindparam("days")),
).group_by(_SEARCHES.arm)


def latest(tx: Transaction) -> str | None:
    found: str | None = tx.value(_LATEST)
    return found


def people(tx: Transaction, experiment: str, days: int) -> list[tuple[str, int, int, float]]:
    """Each one's arm, first day, number of searches, and mean outcome in their first `days`."""
    rows = tx.rows(_PEOPLE, which=experiment, days=days)
    return [(arm.partition(" ")[0], first, count, mean) for arm, first, count, mean in rows]
