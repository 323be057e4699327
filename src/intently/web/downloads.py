"""Replies that a browser saves as a file."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from litestar import Response
from litestar.response import Stream

from intently.logs.writing import write_json_lines
from intently.records.events import Event


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}


def as_csv(name: str, table: bytes) -> Response[str]:
    return Response(table.decode(), media_type="text/csv", headers=_saved_as(f"{name}.csv"))


def as_download(events: Iterable[Event]) -> Stream:
    """Written out first, so that a slow client holds no transaction open."""
    file = TemporaryFile()  # noqa: SIM115 (`pieces` closes it)
    write_json_lines(file, events)
    file.seek(0)

    def pieces() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(1 << 18), b"")

    return Stream(pieces(), media_type="application/x-ndjson", headers=_saved_as("intently.jsonl"))
