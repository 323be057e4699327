"""An id of 2,048 characters can be too long for a B-tree, so indexes hold a key that stands for it."""

from collections.abc import Iterable

from sqlalchemy import Connection

from intently.store.schema import metadata

LONG_COLUMNS = frozenset({"id", "person", "search", "session", "address", "topic"})

# A short text is its own key. The planner inlines this only while every part of it is immutable.
_FUNCTION = r"""
CREATE OR REPLACE FUNCTION index_key(whole text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length(whole) <= 200 THEN whole
  ELSE left(whole, 200) || encode(sha256(replace(whole, E'\\', E'\\\\')::bytea), 'hex') END
"""


def keyed(columns: Iterable[str]) -> str:
    return ", ".join(f"index_key({name})" if name in LONG_COLUMNS else name for name in columns)


def index_by_keys(connection: Connection) -> None:
    """After the migrations: replaces each index and primary key that has a long column."""
    run = connection.exec_driver_sql
    run(_FUNCTION)
    for name in ("person", "search"):  # the planner takes no statistics from a partial index
        run(f"CREATE STATISTICS IF NOT EXISTS events_{name} ON ({keyed([name])}) FROM events")
    for table in metadata.tables.values():
        if LONG_COLUMNS.intersection(names := table.primary_key.columns.keys()):
            run(f"ALTER TABLE {table} DROP CONSTRAINT IF EXISTS {table}_pkey")
            run(f"CREATE UNIQUE INDEX IF NOT EXISTS {table}_keyed ON {table} ({keyed(names)})")
        for index in table.indexes:
            if LONG_COLUMNS.intersection(names := index.columns.keys()):
                part = index.dialect_options["sqlite"]["where"]
                part = (
                    "true"
                    if part is None
                    else part.text.replace(f"{names[0]} IS", f"{keyed(names[:1])} IS")
                )
                run(f"DROP INDEX IF EXISTS {index.name}")
                run(
                    f"CREATE {'UNIQUE ' * index.unique}INDEX IF NOT EXISTS {index.name}_keyed"
                    f" ON {table} ({keyed(names)}) WHERE {part}"
                )
