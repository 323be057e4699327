"""Accounts and their logins. A login is stored as a digest, so the database opens no door."""

import unicodedata
from hashlib import sha256

from sqlalchemy import bindparam, delete, select, update

from intently.records.accounts import Account
from intently.store.schema import accounts, logins
from intently.store.transaction import Row, Transaction

_a, _l = accounts.c, logins.c
_IS_NAMED = _a.key == bindparam("wanted")
_ACCOUNTS = select(_a.name, _a.is_admin, _a.is_welcomed)
_ALL, _NAMED = _ACCOUNTS.order_by(_a.key), _ACCOUNTS.where(_IS_NAMED)
_LOGGED_IN = _ACCOUNTS.where(
    _l.digest == bindparam("login"), _l.expires > bindparam("now"), _l.account == _a.key
)
_HASH = select(_a.password_hash).where(_IS_NAMED)
_SET_HASH = update(accounts).where(_IS_NAMED).values(password_hash=bindparam("hashed"))
_SET_FLAGS = (
    update(accounts)
    .where(_IS_NAMED)
    .values(is_admin=bindparam("admin"), is_welcomed=bindparam("welcomed"))
)
_REMOVE = delete(accounts).where(_IS_NAMED)
_END_ONE = delete(logins).where(_l.digest == bindparam("login"))
_END_ALL = delete(logins).where(_l.account == bindparam("wanted"))
_END_EXPIRED = delete(logins).where(_l.expires <= bindparam("now"))


def key_of(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _digest(session: str) -> str:
    return sha256(session.encode()).hexdigest()


def _accounts(rows: list[Row]) -> list[Account]:
    return [Account(name, bool(admin), bool(welcomed)) for name, admin, welcomed in rows]


def everyone(tx: Transaction) -> list[Account]:
    return _accounts(tx.rows(_ALL))


def named(tx: Transaction, name: str) -> Account | None:
    return next(iter(_accounts(tx.rows(_NAMED, wanted=key_of(name)))), None)


def logged_in(tx: Transaction, session: str, now: int) -> Account | None:
    return next(iter(_accounts(tx.rows(_LOGGED_IN, login=_digest(session), now=now))), None)


def add(tx: Transaction, account: Account, hashed: str | None) -> bool:
    """False if the name is taken."""
    row = (key_of(account.name), account.name, hashed, account.is_admin, account.is_welcomed)
    return bool(tx.insert(accounts, tuple(_a.keys()), [row], if_absent=True, returning=("key",)))


def save_flags(tx: Transaction, account: Account) -> None:
    tx.run(
        _SET_FLAGS,
        wanted=key_of(account.name),
        admin=account.is_admin,
        welcomed=account.is_welcomed,
    )


def password_hash(tx: Transaction, name: str) -> str | None:
    hashed: str | None = tx.value(_HASH, wanted=key_of(name))
    return hashed


def set_password_hash(tx: Transaction, name: str, hashed: str) -> None:
    """Ends every login."""
    tx.run(_SET_HASH, wanted=key_of(name), hashed=hashed)
    tx.run(_END_ALL, wanted=key_of(name))


def remove(tx: Transaction, name: str) -> None:
    tx.run(_REMOVE, wanted=key_of(name))
    tx.run(_END_ALL, wanted=key_of(name))


def begin_login(tx: Transaction, session: str, name: str, now: int, expires: int) -> None:
    tx.run(_END_EXPIRED, now=now)
    tx.insert(logins, tuple(_l.keys()), [(_digest(session), key_of(name), expires)])


def end_login(tx: Transaction, session: str) -> None:
    tx.run(_END_ONE, login=_digest(session))
