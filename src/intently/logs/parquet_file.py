"""Reading a user's Parquet file, gzipped or not, in bounded memory."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any

from intently.logs.files import MAX_INFLATION, MAX_LINE_CHARACTERS, FileError, TextFile
from intently.logs.log_file import LogFile
from intently.logs.parquet_footer import unpacked_size

if TYPE_CHECKING:
    import polars as pl

ROWS_A_GROUP = 10_000
FREELY_UNPACKED = 20_000_000
MAX_REPETITION = 10_000  # a text that recurs is stored once, so real logs pass MAX_INFLATION


def is_parquet(file: LogFile) -> bool:
    return file.head.startswith(b"PAR1")


@contextmanager
def scanned(file: LogFile) -> Iterator["pl.LazyFrame"]:
    import polars as pl
    from polars.exceptions import PanicException, PolarsError

    try:
        with ExitStack() as stack:
            source: IO[bytes] = stack.enter_context(file.path.open("rb"))
            with file.unwatched().open_bytes() as data:
                if hasattr(data, "fileobj"):  # gzipped, and Parquet is read from its end
                    source = stack.enter_context(TemporaryFile())
                    source.writelines(iter(lambda: data.read1(1 << 20), b""))
                    source.seek(0)
            frame = pl.scan_parquet(source)
            frame.collect_schema()
            try:
                _hold_to(MAX_INFLATION, unpacked_size(source), file)
            except (LookupError, TypeError, RecursionError):
                raise FileError("it cannot be read as Parquet: its footer is damaged") from None
            yield frame
    except (PolarsError, PanicException, OSError) as error:
        raise FileError(f"it cannot be read as Parquet: {str(error).splitlines()[0]}") from None


def batches(file: TextFile, frame: "pl.LazyFrame") -> Iterator["pl.DataFrame"]:
    """Each holds no more text than a line may."""
    import polars as pl

    count, size, text = frame.select(pl.len()).collect().item(), file.path.stat().st_size, 0
    lengths = pl.sum_horizontal(
        _text_bytes(pl.nth(n), kind) for n, kind in enumerate(frame.collect_schema().dtypes())
    )
    for start in range(0, count, ROWS_A_GROUP):  # a stream would read far ahead
        batch = frame.slice(start, ROWS_A_GROUP).collect()
        rows = batch.select(lengths).to_series().to_list()
        if (longest := max(rows)) > MAX_LINE_CHARACTERS:
            line = start + rows.index(longest) + 1
            raise FileError(f"the row is over {MAX_LINE_CHARACTERS:,} bytes", line)
        _hold_to(MAX_REPETITION, text := text + sum(rows), file)
        yield from batch.iter_slices(MAX_LINE_CHARACTERS // (longest or 1))
        file.progress(size * len(batch) // count)


def _hold_to(times: int, size: int, file: TextFile) -> None:
    if size > max(FREELY_UNPACKED, times * file.path.stat().st_size):
        raise FileError(
            f"it unpacks to over {times:,} times its size: if it is a real log, save it as CSV or JSON Lines"
        )


def _text_bytes(value: "pl.Expr", kind: Any) -> "pl.Expr":
    import polars as pl

    if kind == pl.List:
        return value.list.eval(_text_bytes(pl.element(), kind.inner)).list.sum()
    if kind == pl.Struct:
        return pl.sum_horizontal(
            _text_bytes(value.struct[n], field.dtype) for n, field in enumerate(kind.fields)
        )
    if kind in (pl.String, pl.Binary, pl.Categorical, pl.Enum):
        text = value if kind == pl.Binary else value.cast(pl.String).cast(pl.Binary)
        return text.bin.size().cast(pl.Int64)
    return value.is_not_null().cast(pl.Int64)
