"""Clicks or impressions in Parquet. Its values become text, to be read as those of a CSV are."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

from intently.logs.click_log import read_log
from intently.logs.click_rows import Cells
from intently.logs.columns import in_milliseconds
from intently.logs.files import FileError
from intently.logs.log_file import LogFile, Record
from intently.logs.parquet_file import batches, scanned

if TYPE_CHECKING:
    import polars as pl


def read(file: LogFile) -> Iterator[Record]:
    with scanned(file) as frame:
        yield from read_log(file, frame.collect_schema().names(), "\t", partial(_rows, file, frame))


def _rows(file: LogFile, frame: "pl.LazyFrame", wanted: Collection[int], is_ahead: bool) -> Cells:
    import polars as pl

    columns = []
    for n, (name, kind) in enumerate(frame.collect_schema().items()):
        column = pl.nth(n) if n in wanted else pl.lit("")
        if n in wanted and kind.is_nested():
            raise FileError(f"`{name}` holds lists or records, and needs one value in each row")
        if n in wanted and kind == pl.Duration:
            column = column.dt.total_milliseconds() / (1 if in_milliseconds(name) else 1000)
        columns.append(column.alias(str(n)))
    as_text = pl.all().cast(pl.String).fill_null("").str.strip_chars()
    parts = batches(file.unwatched() if is_ahead else file, frame.select(columns))
    rows = (cells for part in parts for cells in part.select(as_text).iter_rows())
    for line, cells in enumerate(rows, 1):
        if any(cells):
            yield line, list(cells)
