"""Writing a user's file: whole or not at all, and with text that stays text."""

import codecs
import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

import msgspec

from intently.errors import InputError

# In some languages a spreadsheet splits at semicolons, so a cell may begin there too.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[-=+@－＝＋＠])')


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Private, and in its place only once all is written."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    try:
        descriptor, draft = mkstemp(".part", ".intently-", target.parent)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_json_lines(stream: BinaryIO, records: Iterable[object]) -> None:
    encode = msgspec.json.Encoder().encode
    stream.writelines(encode(record) + b"\n" for record in records)


def write_csv(stream: BinaryIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """In UTF-8. An apostrophe goes before text that a spreadsheet would take for a formula."""
    writer = csv.writer(codecs.getwriter("utf-8")(stream))
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
