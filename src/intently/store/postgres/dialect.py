"""Compiles the store's statements so that PostgreSQL answers as SQLite does, and by its indexes."""

import re
from typing import Any

from sqlalchemy import BinaryExpression, BindParameter, ColumnClause, Text, TextClause
from sqlalchemy.dialects.postgresql.base import PGCompiler, PGDialect
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql import operators

from intently.store.postgres.keys import LONG_COLUMNS, keyed

_CONFLICT = re.compile(r"(?<=ON CONFLICT \()[^)]+")


@compiles(Text, "postgresql")
def _in_byte_order(*_: Any, **__: Any) -> str:
    """Ranges and orderings must not depend on the server's language."""
    return 'TEXT COLLATE "C"'


def _is_long(side: Any) -> bool:
    return isinstance(side, ColumnClause) and side.name in LONG_COLUMNS


class _Compiler(PGCompiler):
    def visit_binary(self, binary: BinaryExpression[Any], *others: Any, **options: Any) -> Any:
        left, operator, right = binary.left, binary.operator, binary.right

        def sql(side: Any) -> str:
            return self.process(side, **options)

        if operator is operators.in_op and isinstance(right, BindParameter):
            values = sql(BindParameter(right.key, right.value))  # the whole list, as one array
            if not _is_long(left):
                return f"{sql(left)} = ANY({values})"
            keys = f"SELECT index_key(one) FROM unnest({values}::text[]) AS one"
            return f"index_key({sql(left)}) = ANY(ARRAY({keys}))"
        if operator is operators.in_op and _is_long(left):
            keys = f"SELECT index_key(one) FROM {sql(right)} AS listed (one)"
            return f"index_key({sql(left)}) IN ({keys})"
        if operator is operators.eq and (_is_long(left) or _is_long(right)):
            return f"index_key({sql(left)}) = index_key({sql(right)})"
        if operator is operators.between_op and _is_long(left):  # the bounds are short
            return f"index_key({sql(left)}) BETWEEN {sql(right)}"
        return super().visit_binary(binary, *others, **options)  # type: ignore[no-untyped-call]

    def visit_textclause(self, clause: TextClause, *others: Any, **options: Any) -> str:  # type: ignore[override]
        sql = super().visit_textclause(clause, *others, **options)  # type: ignore[no-untyped-call]
        return _CONFLICT.sub(lambda columns: keyed(columns[0].split(", ")), sql)


class _Dialect(PGDialect):
    statement_compiler = _Compiler


DIALECT = _Dialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]
