"""Intently's own events in a JSON file."""

from collections.abc import Iterator

import msgspec

from intently.errors import InputError
from intently.logs.json_records import json_records
from intently.logs.log_file import LogFile, Record
from intently.logs.native import parse_event
from intently.records.events import Event, Survey
from intently.records.surveys import check_ratings


def recognises(file: LogFile) -> bool:
    lines = file.head_text.lstrip().splitlines()
    return not lines or lines[0].startswith(("{", "[")) or any(s.startswith('{"') for s in lines)


def read(file: LogFile) -> Iterator[Record]:
    decode = msgspec.json.Decoder(
        Event
    ).decode  # quicker than `parse_event`, for the usual spellings
    for line, text in json_records(file):
        try:
            try:
                event = decode(text)
            except (ValueError, RecursionError):
                event = parse_event(file.check(text, line))
            if type(event) is Survey:
                check_ratings(event.ratings)
            yield Record(line, (event,), text)
        except InputError as error:
            yield Record(line, (), text, str(error))
