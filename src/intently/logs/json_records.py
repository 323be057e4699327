"""The records of a file of JSON Lines, of indented objects, or of one JSON array."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice

import msgspec
from msgspec import Raw, Struct

from intently.errors import InputError
from intently.logs.files import MAX_LINE_CHARACTERS, FileError, TextFile

# Data Prepper puts its array under `events`, and OpenSearch's reply to a search under `hits.hits`.
_ARRAY = re.compile(r'\s*(\[|\{\s*("events"\s*:\s*\[|"took"\s*:\s*\d|"_scroll_id"\s*:))')

_Lines = Iterable[tuple[int, str]]


class _Hits(Struct):
    hits: list[Raw]


class _Wrapped(Struct):
    events: list[Raw] | None = None
    hits: _Hits | None = None


def holds_array(start: str) -> bool:
    return _ARRAY.match(start) is not None


def split_array(text: str | bytes) -> list[Raw]:
    try:
        found: list[Raw] | _Wrapped = msgspec.json.decode(text, type=list[Raw] | _Wrapped)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"not a JSON array: {error}") from None
    if isinstance(found, list):
        return found
    if found.hits is None and found.events is None:
        raise InputError("not a JSON array: `hits` is missing")
    return found.hits.hits if found.hits else found.events or []


def json_records(file: TextFile) -> Iterator[tuple[int, str]]:
    """Each record's first line and its JSON."""
    rest = dropwhile(lambda numbered: not numbered[1].strip(), file.lines())
    top = list(islice(rest, 1))
    is_indented = bool(top) and top[0][1].strip() == "{"
    top += islice(rest, 1 if is_indented else 0)
    lines = chain(top, rest)
    if holds_array("".join(line[:100] for _, line in top)):
        yield from _in_array(file, lines, top[0][0])
    elif is_indented:
        yield from _indented(lines)
    else:
        yield from (numbered for numbered in lines if not numbered[1].isspace())


def _indented(lines: _Lines) -> Iterator[tuple[int, str]]:
    """As `jq` prints them: each ends with a brace at the start of a line."""
    parts: list[str] = []
    start = size = 0
    for number, line in lines:
        if not parts:
            if line.isspace():
                continue
            start, size = number, 0
        parts.append(line)
        if (size := size + len(line)) > MAX_LINE_CHARACTERS:
            raise FileError(f"the record is over {MAX_LINE_CHARACTERS:,} characters", start)
        if line.startswith("}"):
            yield start, "".join(parts)
            parts = []
    if parts:
        yield start, "".join(parts)


def _in_array(file: TextFile, lines: _Lines, line: int) -> Iterator[tuple[int, str]]:
    text, at = file.whole(lines, ": save a larger one as JSON Lines"), 0
    try:
        records = split_array(text)
    except InputError as error:
        raise FileError(str(error), line) from None
    for record in (bytes(raw).decode() for raw in records):
        found = text.index(record, at)
        line, at = line + text.count("\n", at, found), found
        yield line, record
        line, at = line + record.count("\n"), at + len(record)
