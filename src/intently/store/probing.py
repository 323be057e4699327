"""What an operator asks of the database itself."""

from sqlalchemy import bindparam, column, select, table, update

from intently.store.schema import counters, generations
from intently.store.transaction import Transaction

_REVISION = select(table("alembic_version", column("version_num")))
_STARTED = select(generations.c.started).where(generations.c.number == bindparam("at"))
_REWRITE = update(counters).where(counters.c.name == "swept").values(value=counters.c.value)


def revision(tx: Transaction) -> str:
    return str(tx.value(_REVISION))


def started(tx: Transaction, generation: int) -> int:
    return int(tx.value(_STARTED, at=generation))


def write_nothing_new(tx: Transaction) -> None:
    tx.run(_REWRITE)
