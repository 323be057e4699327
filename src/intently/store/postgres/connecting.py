"""Connections to PostgreSQL that take and give the same values as SQLite's."""

from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.conninfo import conninfo_to_dict

from intently.errors import InputError
from intently.store.database import URL_VARIABLE

_UNLESS_GIVEN = {
    "application_name": "intently",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "20000",
}
_SESSION = """
SET jit = off; SET cursor_tuple_fraction = 1; SET random_page_cost = 1.1;
-- A host that vanishes must not keep the writers' lock.
SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 2;
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""


class _EscapedText(Dumper):
    """PostgreSQL's text cannot hold NUL. This escape keeps the order."""

    def dump(self, text: str) -> bytes:
        return text.encode().replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


class _UnescapedText(Loader):
    def load(self, data: Buffer) -> str:
        return str(data, "utf-8").replace("\1\1", "\0").replace("\1\2", "\1")


class _PlainNumber(Loader):
    """Sums and means of integers would come as Decimal."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return float(digits) if b"." in digits else int(digits)


def parse_url(url: str) -> dict[str, Any]:
    """No error quotes it, as a password with a stray `@` or `/` ends up in other parts."""
    try:
        parts = conninfo_to_dict(url) if url.startswith(("postgresql://", "postgres://")) else None
    except (psycopg.Error, UnicodeError):
        parts = None
    if parts is None or any("@" in str(parts.get(key)) for key in ("host", "port", "dbname")):
        raise InputError(
            f"{URL_VARIABLE} must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
            " with any @, / or % in the password percent-encoded"
        )
    return _UNLESS_GIVEN | parts | {"client_encoding": "UTF8"}


def connect(parts: dict[str, Any]) -> psycopg.Connection[Any]:
    connection = psycopg.connect(autocommit=True, **parts)
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        connection.close()
        raise InputError(f"the database of {URL_VARIABLE} must be in UTF8, not {encoding}")
    connection.execute(_SESSION)
    connection.adapters.register_dumper(str, _EscapedText)
    connection.adapters.register_loader("text", _UnescapedText)
    connection.adapters.register_loader("numeric", _PlainNumber)
    return connection
