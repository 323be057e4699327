"""Events as a file to save."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

import msgspec
from litestar.response import Stream

from intently.records.events import Event

_encode = msgspec.json.Encoder().encode


def as_download(events: Iterable[Event]) -> Stream:
    """Written out first, so that a slow client holds no transaction open."""
    file = TemporaryFile()  # noqa: SIM115 (`pieces` closes it)
    file.writelines(_encode(event) + b"\n" for event in events)
    file.seek(0)

    def pieces() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(1 << 18), b"")

    headers = {
        "Content-Disposition": 'attachment; filename="intently.jsonl"',
        "Cache-Control": "no-store",
    }
    return Stream(pieces(), media_type="application/x-ndjson", headers=headers)
