"""The last of each kind of report, kept so that it need not be worked out again."""

from typing import Any, TypeVar

import msgspec
from sqlalchemy import bindparam, delete, select

from intently.store.schema import reports
from intently.store.transaction import Transaction

R = TypeVar("R")
DASHBOARD = "dashboard:"  # these hold queries, so an erasure drops them
CALIBRATION, EVALUATION = "calibration", "evaluation"

_IS_NAMED = reports.c.name == bindparam("wanted")
_LOAD, _DROP = select(reports.c.body).where(_IS_NAMED), delete(reports).where(_IS_NAMED)
_DROP_DASHBOARDS = delete(reports).where(reports.c.name.like(DASHBOARD + "%"))


def load(tx: Transaction, name: str, kind: type[R]) -> R | None:
    """None also for one that another version wrote."""
    try:
        return msgspec.json.decode(tx.value(_LOAD, wanted=name) or b"", type=kind)
    except msgspec.DecodeError:
        return None


def save(tx: Transaction, name: str, report: Any) -> None:
    tx.run(_DROP, wanted=name)
    tx.insert(reports, ("name", "body"), [(name, msgspec.json.encode(report))])


def drop_dashboards(tx: Transaction) -> None:
    tx.run(_DROP_DASHBOARDS)
