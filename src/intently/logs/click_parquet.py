"""Clicks or impressions in Parquet. Its values become text, to be read as those of a CSV are."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

from intently.logs.click_log import read_log
from intently.logs.click_rows import Cells
from intently.logs.columns import in_milliseconds
from intently.logs.files import FileError
from intently.logs.log_file import LogFile, Record

if TYPE_CHECKING:
    import polars as pl

_MAGIC, _BATCH_ROWS = b"PAR1", 20_000


def recognises(file: LogFile) -> bool:
    return file.head.startswith(_MAGIC)


def read(file: LogFile) -> Iterator[Record]:
    with scanned(file) as frame:
        yield from read_log(file, frame.collect_schema().names(), "\t", partial(_rows, file, frame))


@contextmanager
def scanned(file: LogFile) -> Iterator["pl.LazyFrame"]:
    import polars as pl

    with ExitStack() as stack:
        source: Path | IO[bytes] = file.path
        with file.unwatched().open_bytes() as data:
            if hasattr(data, "fileobj"):  # gzipped, and Parquet is read from its end
                source = stack.enter_context(TemporaryFile())
                source.writelines(iter(lambda: data.read1(1 << 20), b""))
                source.seek(0)
        try:
            yield pl.scan_parquet(source, glob=False, hive_partitioning=False)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise FileError(f"it cannot be read as Parquet: {str(error).splitlines()[0]}") from None


def _rows(file: LogFile, frame: "pl.LazyFrame", wanted: Collection[int], is_ahead: bool) -> Cells:
    import polars as pl

    texts = []
    for n, (name, kind) in enumerate(frame.collect_schema().items()):
        column = pl.nth(n) if n in wanted else pl.lit("")
        if n in wanted and kind.is_nested():
            raise FileError(f"`{name}` holds lists or records, and needs one value in each row")
        if n in wanted and kind == pl.Duration:
            column = column.dt.total_milliseconds() / (1 if in_milliseconds(name) else 1000)
        texts.append(column.cast(pl.String).fill_null("").str.strip_chars().alias(str(n)))
    count, size = frame.select(pl.len()).collect().item(), file.path.stat().st_size
    for start in range(0, count, _BATCH_ROWS):
        batch = frame.slice(start, _BATCH_ROWS).select(texts).collect()
        for line, cells in enumerate(batch.iter_rows(), start + 1):
            if any(cells):
                yield line, list(cells)
        if not is_ahead:
            file.progress(size * len(batch) // count)
