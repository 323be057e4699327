"""Making accounts, checking passwords, and logging in."""

import re
import threading
import unicodedata
from functools import cache
from secrets import token_urlsafe

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from msgspec import structs

from intently.errors import InputError, NotFoundError
from intently.records.accounts import Account
from intently.records.events import Edit, person_key
from intently.service.installation import Installation, new_id, now_ms
from intently.store import accounts, counters, reading, studies
from intently.store.transaction import Transaction

LOGIN_MS = 90 * 86_400_000
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1000
_NAME = re.compile(r"\w[\w.@+-]{0,99}")
_HASHER = PasswordHasher()
_FEW_AT_ONCE = threading.Semaphore(2)  # each hash takes 64 MB


def new_session() -> str:
    return token_urlsafe(24)


def _hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"a password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    with _FEW_AT_ONCE:
        return _HASHER.hash(_as_typed_anywhere(password))


def _as_typed_anywhere(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _decoy_hash() -> str:
    return _hash(new_session())


def _existing(tx: Transaction, name: str) -> Account:
    if account := accounts.named(tx, name):
        return account
    raise NotFoundError(f"there is no account named {name!r}")


class Accounts:
    def __init__(self, home: Installation) -> None:
        self._home, self._database = home, home.database

    def everyone(self) -> list[Account]:
        with self._database.reading() as tx:
            return accounts.everyone(tx)

    def add(
        self, name: str, password: str, *, admin: bool = False, by_a_visitor: bool = False
    ) -> Account:
        """Only the operator may give an account the name of a user who is in the log already."""
        account = Account(unicodedata.normalize("NFKC", name).strip(), admin)
        # Many scripts write vowels as marks, which `\w` leaves out.
        letters = ("a" if unicodedata.category(c)[0] == "M" else c for c in account.name)
        if not _NAME.fullmatch("".join(letters)):
            raise InputError("a name has up to 100 letters, digits and . _ - + @, and no spaces")
        hashed = _hash(password)
        with self._database.writing() as tx:
            person = person_key(account.name, None)
            if (by_a_visitor and reading.has_events(tx, person)) or not accounts.add(
                tx, account, hashed
            ):
                raise InputError(f"the name {account.name!r} is taken")
        return account

    def vouched_for(self, name: str) -> Account:
        """The account of someone whom a proxy names. A new one has no password."""
        with self._database.reading() as tx:
            if account := accounts.named(tx, name):
                return account
        with self._database.writing() as tx:
            accounts.add(tx, Account(name), None)
            return _existing(tx, name)

    def verify(self, name: str, password: str) -> Account | None:
        with self._database.reading() as tx:
            account, hashed = accounts.named(tx, name), accounts.password_hash(tx, name)
        checked = hashed or _decoy_hash()  # so that the time does not tell which names exist
        try:
            with _FEW_AT_ONCE:
                _HASHER.verify(checked, _as_typed_anywhere(password))
        except VerificationError:
            return None
        return account

    def set_password(self, name: str, password: str) -> None:
        """Logs the account out everywhere."""
        hashed = _hash(password)
        with self._database.writing() as tx:
            accounts.set_password_hash(tx, _existing(tx, name).name, hashed)

    def change(self, name: str, **flags: bool) -> None:
        with self._database.writing() as tx:
            accounts.save_flags(tx, structs.replace(_existing(tx, name), **flags))

    def remove(self, name: str) -> None:
        """Their events stay. Their consent to a study must not pass to the name's next owner."""
        with self._database.writing() as tx:
            accounts.remove(tx, name := _existing(tx, name).name)
            if studies.drop_person(tx, str(person_key(name, None))):
                counters.step(tx, "erased")  # the next `learn` clears the bytes

    def log_in(self, account: Account, old_session: str, *, joining: bool = True) -> str:
        """Returns a new session. What was done in the old one joins the account's profile."""
        session, now = new_session(), now_ms()
        with self._database.writing() as tx:
            accounts.end_login(tx, old_session)
            accounts.begin_login(tx, session, account.name, now, now + LOGIN_MS)
            if joining and reading.has_events(tx, person_key(None, old_session)):
                login = Edit(id=new_id(), user=account.name, session=old_session, action="log_in")
                self._home.log.append(tx, [login], now)
        return session

    def log_out(self, session: str) -> None:
        with self._database.writing() as tx:
            accounts.end_login(tx, session)

    def of_session(self, session: str) -> Account | None:
        with self._database.reading() as tx:
            return accounts.logged_in(tx, session, now_ms())
