"""A transaction on PostgreSQL: lists go as arrays, long results by cursor, and many rows by COPY."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, cast

from psycopg import Connection, RawCursor
from sqlalchemy import ClauseElement, Table
from sqlalchemy.sql.compiler import SQLCompiler

from intently.store.postgres.dialect import DIALECT
from intently.store.transaction import PAGE_ROWS, ROWS_AN_INSERT, Row, Transaction

LONGEST_ARRAY = 10_000


@cache
def _compile(statement: ClauseElement) -> tuple[str, list[str], dict[str, Any]]:
    compiled = cast(SQLCompiler, statement.compile(dialect=DIALECT))
    return compiled.string, list(compiled.positiontup or ()), compiled.params


def _bound(statement: ClauseElement, parameters: dict[str, Any]) -> tuple[str, list[Any]]:
    sql, order, constants = _compile(statement)
    return sql, [parameters.get(name, constants[name]) for name in order]


@cache
def _places(columns: int, rows: int) -> str:
    return ", ".join(
        f"({', '.join(f'${row * columns + n + 1}' for n in range(columns))})" for row in range(rows)
    )


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


class PostgresTransaction(Transaction):
    cursor: RawCursor[Row]

    def __init__(self, connection: Connection[Row], begin: str) -> None:
        self._cursor = self.cursor = RawCursor(connection)  # type: ignore[assignment]
        self.cursor.execute(begin, prepare=False)
        self.after_commit = []
        self._declared = 0

    def run(self, statement: ClauseElement, among: Sequence[Any] = (), **parameters: Any) -> int:
        return self.cursor.execute(*_bound(statement, parameters | {"among": among})).rowcount

    def run_each(self, statement: ClauseElement, each: Sequence[dict[str, Any]]) -> None:
        """In one round trip."""
        self.cursor.executemany(_compile(statement)[0], (_bound(statement, one)[1] for one in each))

    def pages(self, statement: ClauseElement, **parameters: Any) -> Iterator[list[Row]]:
        self._declared += 1
        name, (sql, values) = f"pages_{self._declared}", _bound(statement, parameters)
        self.cursor.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {sql}", values, prepare=False)
        while rows := self.cursor.execute(f"FETCH {PAGE_ROWS} {name}", prepare=False).fetchall():
            yield rows
        self.cursor.execute(f"CLOSE {name}", prepare=False)

    def rows_among(
        self, statement: ClauseElement, values: Iterable[Any], **parameters: Any
    ) -> list[Row]:
        distinct, rows = list(dict.fromkeys(values)), list[Row]()
        for start in range(0, len(distinct), LONGEST_ARRAY):
            rows += self.rows(
                statement, among=distinct[start : start + LONGEST_ARRAY], **parameters
            )
        return rows

    def insert(
        self,
        table: Table,
        names: tuple[str, ...],
        rows: Sequence[Row],
        *,
        if_absent: bool = False,
        returning: tuple[str, ...] = (),
    ) -> list[Row]:
        target, returned = f"{table.name} ({_quoted(names)})", list[Row]()
        ending = " ON CONFLICT DO NOTHING" * if_absent
        ending += f" RETURNING {_quoted(returning)}" if returning else ""
        if len(rows) > ROWS_AN_INSERT and not ending:
            self.copy(table, names, rows)
            return []
        for start in range(0, len(rows), ROWS_AN_INSERT):
            some = rows[start : start + ROWS_AN_INSERT]
            sql = f"INSERT INTO {target} VALUES {_places(len(names), len(some))}{ending}"
            self.cursor.execute(sql, list(chain.from_iterable(some)))
            returned += self.cursor.fetchall() if returning else []
        return returned

    def copy(self, table: Table, names: Iterable[str], rows: Iterable[Row]) -> None:
        with self.cursor.copy(f"COPY {table.name} ({_quoted(names)}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
