"""Random keys, made on first use and shared by every process."""

from secrets import token_urlsafe

from sqlalchemy import bindparam, select

from intently.store.database import Database
from intently.store.schema import secrets
from intently.store.transaction import Transaction

_SECRET = select(secrets.c.value).where(secrets.c.name == bindparam("wanted"))


def existing(tx: Transaction, name: str) -> str | None:
    value: str | None = tx.value(_SECRET, wanted=name)
    return value


def made(tx: Transaction, name: str) -> str:
    tx.insert(secrets, ("name", "value"), [(name, token_urlsafe(32))], if_absent=True)
    return str(existing(tx, name))


def secret(database: Database, name: str) -> str:
    with database.reading() as tx:
        if found := existing(tx, name):
            return found
    with database.writing() as tx:
        return made(tx, name)
