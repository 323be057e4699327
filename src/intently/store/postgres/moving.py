"""Copying every table from SQLite."""

from sqlalchemy import delete, func, select, text

from intently.errors import InputError, UnavailableError
from intently.store.database import Database
from intently.store.postgres.database import PostgresDatabase
from intently.store.schema import counters, metadata

_LAST_GIVEN = text("SELECT name, seq FROM sqlite_sequence")
_GO_ON_FROM = text("SELECT setval(pg_get_serial_sequence(:name, :column), :last)")


def copy_tables(source: Database, target: PostgresDatabase) -> dict[str, int]:
    """All or nothing, while no one can write to either. Returns the number of rows in each table."""
    counts = {}
    with source.writing() as old, target.writing() as new:
        last_given: dict[str, int] = dict(old.rows(_LAST_GIVEN))  # erased rows' numbers too
        new.run(delete(counters))  # a new database has these already
        for name, table in metadata.tables.items():
            if new.rows(select(table).limit(1)):
                raise InputError(f"the PostgreSQL database is not empty: `{name}` has rows")
        for name, table in metadata.tables.items():
            for rows in old.pages(select(table)):
                new.copy(table, table.c.keys(), rows)
            count = select(func.count()).select_from(table)
            counts[name] = old.value(count)
            if (arrived := new.value(count)) != counts[name]:
                raise UnavailableError(f"only {arrived} of {counts[name]} rows of `{name}` arrived")
            column = table.autoincrement_column
            if column is not None and (
                last := last_given.get(name) or old.value(select(func.max(column)))
            ):
                new.run(_GO_ON_FROM, name=name, column=column.name, last=last)
    target.scrub()  # the planner needs its statistics
    return counts
