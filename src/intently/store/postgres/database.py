"""A database that several hosts share."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import psycopg
from sqlalchemy import Engine, NullPool, create_engine, exc

from intently.bounded_cache import empty_all_caches
from intently.errors import BusyError, UnavailableError
from intently.store.database import BUSY_SECONDS, Database
from intently.store.migrating import migrate
from intently.store.postgres.connecting import connect, parse_url
from intently.store.postgres.keys import index_by_keys
from intently.store.postgres.transaction import PostgresTransaction
from intently.store.schema import metadata

IDLE_READERS, MIGRATION_SECONDS = 8, 600
_LOCK = int.from_bytes(b"intently")
_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

_Idle = list[psycopg.Connection[Any]]


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        self._connect = partial(connect, parse_url(url))
        self._readers: _Idle = []
        self._writer: _Idle = []  # its own, so that no write follows a restart unawares
        self._one_writer = threading.Lock()
        engine: Engine = create_engine(
            "postgresql+psycopg://", creator=self._connect, poolclass=NullPool
        )
        with _explained(), engine.connect() as connection:
            migrate(
                connection,
                "the PostgreSQL database",
                _begin_alone(True, MIGRATION_SECONDS),
                index_by_keys,
            )

    def close(self) -> None:
        for idle in (self._readers, self._writer):
            while connection := _take(idle):
                connection.close()

    @contextmanager
    def reading(self) -> Iterator[PostgresTransaction]:
        yield from self._transaction_on(self._readers, _READ)

    @contextmanager
    def writing(
        self, *, synced: bool = True, in_bulk: bool = False, patience: float = BUSY_SECONDS
    ) -> Iterator[PostgresTransaction]:
        """If not `synced`, a crash of PostgreSQL in the next moment can still lose it."""
        if not self._one_writer.acquire(timeout=patience):
            raise BusyError("PostgreSQL: another thread is writing")
        try:
            yield from self._transaction_on(self._writer, _begin_alone(synced, patience))
        finally:
            self._one_writer.release()

    def scrub(self) -> None:
        """Frees deleted rows, and drops them from the statistics. A rewrite would stop every host."""
        with _explained(), closing(self._connect()) as connection:
            connection.execute(f"VACUUM (ANALYZE) {', '.join(metadata.tables)}")

    def _transaction_on(self, idle: _Idle, begin: str) -> Iterator[PostgresTransaction]:
        with _explained():
            tx = self._begin(idle, begin)
            connection = tx.cursor.connection
            try:
                yield tx
                connection.commit()
            finally:
                tx.cursor.close()
                _give_back(idle, connection)
        for action in tx.after_commit:
            action()

    def _begin(self, idle: _Idle, begin: str) -> PostgresTransaction:
        """Passes over connections that were dropped while they lay idle."""
        while True:
            connection = (kept := _take(idle)) or self._connect()
            try:
                return PostgresTransaction(connection, begin)
            except psycopg.Error:
                was_dropped = kept and connection.broken
                _give_back(idle, connection)
                if not was_dropped:
                    raise


def _begin_alone(synced: bool, patience: float) -> str:
    """Readers go on from the last number that they saw, so numbers must be committed in order."""
    return (
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        f" SET LOCAL lock_timeout = {max(patience * 1000, 1):.0f};"  # 0 would wait for ever
        f" SELECT pg_advisory_xact_lock({_LOCK})"
    ) + ("" if synced else "; SET LOCAL synchronous_commit = off")


def _take(idle: _Idle) -> psycopg.Connection[Any] | None:
    try:
        return idle.pop()
    except IndexError:
        return None


def _give_back(idle: _Idle, connection: psycopg.Connection[Any]) -> None:
    try:
        connection.rollback()
    except psycopg.Error:
        connection.close()
        empty_all_caches()  # a crash may have lost unsynced rows, whose numbers will be given again
    if connection.closed or len(idle) >= IDLE_READERS:
        connection.close()
    else:
        idle.append(connection)


@contextmanager
def _explained() -> Iterator[None]:
    """By the first line alone, as the rest may quote a row."""
    try:
        yield
    except (psycopg.Error, exc.DBAPIError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        kind = BusyError if isinstance(error, psycopg.errors.LockNotAvailable) else UnavailableError
        raise kind(f"PostgreSQL: {cause}") from error
