"""Opening the SQLite database, and transactions on it. `postgres` has the same for PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, PoolProxiedConnection, create_engine, event, exc

from intently.errors import BusyError, UnavailableError
from intently.store.checkpoints import Checkpoints
from intently.store.migrating import migrate
from intently.store.transaction import Transaction

URL_VARIABLE = "INTENTLY_DATABASE_URL"
BUSY_SECONDS, SCRUB_SECONDS = 30, 120
_SYNCED = ("synchronous = FULL", "cache_size = -2000")
_UNSYNCED = ("synchronous = NORMAL", "cache_size = -2000")
# Random ids touch every page of an index in every batch. Half a million events fill this cache.
_BULK = ("synchronous = FULL", "cache_size = -128000")


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            pool_use_lifo=True,  # the last connection has the warmest cache
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _configure)
        self._spare: list[PoolProxiedConnection] = []
        self._one_writer = threading.Lock()  # SQLite's own lock waits by sleeping
        self._checkpoints = Checkpoints(path, self._one_writer)
        try:
            with self._engine.connect() as connection:
                migrate(connection, str(path), "BEGIN IMMEDIATE")
        except (exc.DBAPIError, sqlite3.Error) as error:
            raise UnavailableError(f"{path}: {getattr(error, 'orig', error)}") from error

    def close(self) -> None:
        self._checkpoints.close()
        while self._spare:
            self._spare.pop().close()
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Everything read in it is from one moment."""
        yield from self._transaction("BEGIN")

    @contextmanager
    def writing(
        self, *, synced: bool = True, in_bulk: bool = False, patience: float = BUSY_SECONDS
    ) -> Iterator[Transaction]:
        """On leaving, what was written is on disk, and so is everything written before it.

        If not `synced`, it is with the operating system: safe from a crash, but not yet from a power cut.
        It waits `patience` seconds for another thread, and as long for another process: then `BusyError`.
        """
        mode = _BULK if in_bulk else _SYNCED if synced else _UNSYNCED
        if not self._one_writer.acquire(timeout=patience):
            raise BusyError(f"{self._path.name}: database is locked")
        try:
            yield from self._transaction("BEGIN IMMEDIATE", _waiting(mode, patience))
            self._checkpoints.count_commit()
        finally:
            self._one_writer.release()

    def scrub(self) -> None:
        """Rewrites the file and empties its write-ahead log, as deleted rows linger in both."""
        try:
            with closing(sqlite3.connect(self._path, BUSY_SECONDS, isolation_level=None)) as own:
                own.execute("VACUUM")
                own.execute("PRAGMA busy_timeout = 100")  # writers wait for as long as this does
                deadline = time.monotonic() + SCRUB_SECONDS
                while own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    if time.monotonic() > deadline:
                        raise sqlite3.OperationalError(
                            "a long reading, such as an export, is in the way"
                        )
                    time.sleep(0.3)
        except sqlite3.Error as error:
            raise UnavailableError(
                f"the data is deleted, but its bytes are still in {self._path.name}: {error}."
                " The next `intently learn` will try again"
            ) from error

    def _transaction(self, begin: str, mode: tuple[str, ...] = ()) -> Iterator[Transaction]:
        connection = None
        try:
            connection = self._borrow()
            if mode and (before := connection.info.get("mode", _SYNCED)) != mode:
                for pragma in set(mode).difference(before):
                    connection.cursor().execute(f"PRAGMA {pragma}")
                connection.info["mode"] = mode
            tx = Transaction(connection, self._engine.dialect, begin)
            yield tx
            connection.commit()
            if not self._spare:
                self._spare.append(connection)
                connection = None
            for action in tx.after_commit:
                action()
        except sqlite3.DatabaseError as error:
            is_busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            kind = BusyError if is_busy else UnavailableError
            raise kind(f"{self._path.name}: {error}") from error
        finally:
            if connection:
                connection.close()  # the pool rolls it back

    def _borrow(self) -> PoolProxiedConnection:
        """One sound connection is kept out of the pool, which is slow beside a search's few statements."""
        try:
            return self._spare.pop()
        except IndexError:
            return self._engine.raw_connection()


@cache
def _waiting(mode: tuple[str, ...], seconds: float) -> tuple[str, ...]:
    return (*mode, f"busy_timeout = {seconds * 1000:.0f}")


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    _use_wal(connection)
    for pragma in (*_SYNCED, "wal_autocheckpoint = 8000", "journal_size_limit = 32000000"):
        connection.execute(f"PRAGMA {pragma}")


def _use_wal(connection: sqlite3.Connection) -> None:
    """When two processes switch a new file at once, SQLite refuses one instead of waiting."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
