"""The records of a file of JSON Lines, or of one JSON array."""

from collections.abc import Iterator
from itertools import chain

import msgspec

from intently.errors import InputError
from intently.logs.files import FileError, TextFile


def split_array(text: str | bytes) -> list[msgspec.Raw]:
    try:
        return msgspec.json.decode(text, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"not a JSON array: {error}") from None


def json_records(file: TextFile) -> Iterator[tuple[int, str]]:
    """Each record's first line and its JSON."""
    lines = (numbered for numbered in file.lines() if not numbered[1].isspace() and numbered[1])
    first = next(lines, None)
    if first is None:
        return
    if not first[1].lstrip().startswith("["):
        yield from chain([first], lines)
        return
    try:
        text = file.whole()
    except FileError as error:
        advice = "" if error.line else ": save a larger one as JSON Lines"
        raise FileError(f"{error}{advice}", error.line) from None
    try:
        records = split_array(text)
    except InputError as error:
        raise FileError(str(error), first[0]) from None
    line, at = 1, 0
    for record in (bytes(raw).decode() for raw in records):
        found = text.index(record, at)
        line, at = line + text.count("\n", at, found), found
        yield line, record
        line, at = line + record.count("\n"), at + len(record)
