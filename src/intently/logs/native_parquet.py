"""Intently's own events as Parquet: a typed row for each."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec
from msgspec.structs import asdict

from intently.errors import InputError, UnavailableError
from intently.logs.log_file import LogFile, Record
from intently.logs.native import parse_event
from intently.logs.parquet_file import ROWS_A_GROUP, batches, is_parquet, scanned
from intently.records.events import Event, Search, Shown

if TYPE_CHECKING:
    import polars as pl

ROWS_A_BATCH = 1000
_AS_JSON = ("fields", "ratings", "affinities", "experiment")  # their keys vary
_SURE_SIGNS = {"type", "id", "time", "search", "results", "shown"}
_encode = msgspec.json.Encoder().encode


@cache
def _columns() -> dict[str, Any]:
    import polars as pl

    def texts(names: str) -> dict[str, Any]:
        return dict.fromkeys(names.split(), pl.String)

    return {
        **texts("type id"),
        "time": pl.Int64,  # a timestamp in the file
        **texts("user session query context search result"),
        "results": pl.List(pl.Struct(texts("id url title snippet fields"))),
        **dict.fromkeys(("order", "shown"), pl.List(pl.String)),
        **dict.fromkeys(("page", "position"), pl.Int32),
        **dict.fromkeys(("seconds", "value"), pl.Float64),
        **texts("view action url title snippet referrer excerpt topic site rule"),
        **dict.fromkeys(_AS_JSON, pl.String),
        **dict.fromkeys(("partial", "untrusted"), pl.Boolean),
    }


def write(stream: BinaryIO, events: Iterable[Event]) -> None:
    import polars as pl
    from polars.io.plugins import register_io_source

    def frames(*_: object) -> Iterator["pl.DataFrame"]:
        lines = (_encode(_row(event)) for event in events)
        while batch := b"\n".join(islice(lines, ROWS_A_BATCH)):
            yield pl.read_ndjson(batch, schema=_columns())

    table = register_io_source(frames, schema=_columns()).cast({"time": pl.Datetime("ms", "UTC")})
    try:
        table.sink_parquet(stream, row_group_size=ROWS_A_GROUP)
    except pl.exceptions.PolarsError as error:
        raise UnavailableError(f"the Parquet file cannot be written: {error}") from error


def _row(event: Event) -> dict[str, Any]:
    row = _flat(event) | {"type": event.type}
    if isinstance(event, Search):
        row["results"] = [_flat(r) if r.fields is not None else r for r in event.results]
    elif isinstance(event, Shown):
        row["shown"] = row.pop("results")
    return row


def _flat(record: msgspec.Struct) -> dict[str, Any]:
    row = asdict(record)
    return row | {key: _encode(row[key]).decode() for key in _AS_JSON if row.get(key) is not None}


def recognises(file: LogFile) -> bool:
    if not is_parquet(file):
        return False
    with scanned(file) as frame:
        return _SURE_SIGNS.issubset(frame.collect_schema())


def read(file: LogFile) -> Iterator[Record]:
    for line, row in enumerate(_rows(file), 1):
        try:
            text = _encode(_record(row)).decode()
        except (ValueError, TypeError, RecursionError) as error:
            yield Record(line, (), repr(row), f"a column has the wrong kind of value: {error}")
            continue
        try:
            yield Record(line, (parse_event(text),), text)
        except InputError as error:
            yield Record(line, (), text, str(error))


def _rows(file: LogFile) -> Iterator[dict[str, Any]]:
    import polars as pl

    with scanned(file) as frame:
        for batch in batches(file, frame.with_columns(pl.col("time").dt.epoch("ms"))):
            yield from batch.iter_rows(named=True)


def _record(row: dict[str, Any]) -> dict[str, Any]:
    record = {key: value for key, value in row.items() if value is not None}
    for key in _AS_JSON:
        if key in record:
            record[key] = msgspec.json.decode(record[key])
    if "results" in record:
        record["results"] = [_record(dict(result)) for result in record["results"]]
    if "shown" in record:
        record["results"] = record.pop("shown")
    if record.get("value") in (1, 0, -1):  # a thumb is a whole number
        record["value"] = int(record["value"])
    return record
