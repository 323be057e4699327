"""How far erasing and digesting have got. By these, other processes know that their caches are stale."""

from typing import Literal

from sqlalchemy import bindparam, select, update

from intently.store.schema import counters
from intently.store.transaction import Transaction

Name = Literal[
    "erased",  # erasures made
    "swept",  # sweeps of unused texts
    "scrubbed",  # erasures of which no byte is left
    "digested",  # the place in the log that `facts` has reached
]

_c = counters.c
ERASED = select(_c.value).where(_c.name == "erased")
_VALUE = select(_c.value).where(_c.name == bindparam("which"))
_RAISE = (
    update(counters)
    .where(_c.name == bindparam("which"), _c.value < bindparam("to"))
    .values(value=bindparam("to"))
)


def value(tx: Transaction, name: Name) -> int:
    return int(tx.value(_VALUE, which=name))


def raise_to(tx: Transaction, name: Name, to: int) -> None:
    tx.run(_RAISE, which=name, to=to)


def step(tx: Transaction, name: Name) -> None:
    raise_to(tx, name, value(tx, name) + 1)
