"""Runs SQLAlchemy Core statements, compiled once, on the driver's own cursor.

`Connection.execute` would cost more than the rest of a re-ranking request.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, cast

from sqlalchemy import (
    BindParameter,
    ClauseElement,
    Dialect,
    PoolProxiedConnection,
    Table,
    bindparam,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler

Row = tuple[Any, ...]

AMONG: BindParameter[Any] = bindparam("among", expanding=True)
LONGEST_LIST = 512
PAGE_ROWS = 1000
ROWS_AN_INSERT = 64


@cache
def _compile(
    statement: ClauseElement, dialect: Dialect, names: tuple[str, ...], listed: int
) -> tuple[str, Callable[[dict[str, Any], Sequence[Any]], list[Any]]]:
    """The SQL, and a function that puts the parameters and the AMONG list in its order."""
    compiled = cast(SQLCompiler, statement.compile(dialect=dialect))
    blanks: dict[str, Any] = dict.fromkeys(names) | ({"among": [None] * listed} if listed else {})
    state = compiled.construct_expanded_state(blanks)
    order, constants = list(state.positiontup or ()), dict(state.parameters)
    start = order.index("among_1") if listed else 0
    del order[start : start + listed]

    def arrange(parameters: dict[str, Any], among: Sequence[Any]) -> list[Any]:
        values = [parameters[name] if name in parameters else constants[name] for name in order]
        values[start:start] = among
        return values

    return state.statement, arrange


@cache
def _compile_insert(
    table: Table,
    dialect: Dialect,
    names: tuple[str, ...],
    count: int,
    if_absent: bool,
    returning: tuple[str, ...],
) -> str:
    insert: Any = sqlite.insert(table).values([dict.fromkeys(names, 0)] * count)
    # Unless it is told that it need never undo a statement, SQLite copies each page that one touches.
    insert = insert.prefix_with("OR IGNORE" if if_absent else "OR FAIL")
    if returning:
        insert = insert.returning(*table.c[returning])
    compiled = insert.compile(dialect=dialect)
    first = tuple(name.removesuffix("_m0") for name in compiled.positiontup or ())[: len(names)]
    assert first == names, "name the columns in the table's order"
    return str(compiled.string)


class Transaction:
    """Statements must be built once, at module level: each is compiled and kept by identity."""

    def __init__(self, connection: PoolProxiedConnection, dialect: Dialect, begin: str) -> None:
        self._connection, self._dialect = connection, dialect
        self._cursor = connection.cursor()
        self._cursor.execute(begin)
        self.after_commit: list[Callable[[], None]] = []

    def run(self, statement: ClauseElement, among: Sequence[Any] = (), **parameters: Any) -> int:
        sql, arrange = _compile(statement, self._dialect, tuple(parameters), len(among))
        self._cursor.execute(sql, arrange(parameters, among))
        return self._cursor.rowcount

    def run_each(self, statement: ClauseElement, each: Sequence[dict[str, Any]]) -> None:
        for parameters in each:
            self.run(statement, **parameters)

    def rows(self, statement: ClauseElement, **parameters: Any) -> list[Row]:
        self.run(statement, **parameters)
        return cast(list[Row], self._cursor.fetchall())

    def pages(self, statement: ClauseElement, **parameters: Any) -> Iterator[list[Row]]:
        """A result of any size, while other statements run."""
        sql, arrange = _compile(statement, self._dialect, tuple(parameters), 0)
        cursor = self._connection.cursor()
        cursor.execute(sql, arrange(parameters, ()))
        while rows := cursor.fetchmany(PAGE_ROWS):
            yield cast(list[Row], rows)

    def value(self, statement: ClauseElement, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(statement, **parameters)
        return rows[0][0] if rows else None

    def rows_among(
        self, statement: ClauseElement, values: Iterable[Any], **parameters: Any
    ) -> list[Row]:
        """For a statement with `column.in_(AMONG)`, and any number of values."""
        distinct, rows = list(dict.fromkeys(values)), list[Row]()
        for start in range(0, len(distinct), LONGEST_LIST):
            some = distinct[start : start + LONGEST_LIST]
            # Padded to a power of two, so that few lengths are ever compiled.
            padding = (1 << (len(some) - 1).bit_length()) - len(some)
            self.run(statement, some + some[-1:] * padding, **parameters)
            rows += cast(list[Row], self._cursor.fetchall())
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
        """Many rows to a statement, in powers of two so that few lengths are ever compiled."""
        done, returned = 0, list[Row]()
        while done < len(rows):
            count = min(1 << (len(rows) - done).bit_length() - 1, ROWS_AN_INSERT)
            sql = _compile_insert(table, self._dialect, names, count, if_absent, returning)
            self._cursor.execute(sql, list(chain.from_iterable(rows[done : done + count])))
            returned += cast(list[Row], self._cursor.fetchall()) if returning else []
            done += count
        return returned
