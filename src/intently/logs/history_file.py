"""Opening a browser's SQLite file through a copy, as the browser may hold it locked."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from intently.logs.files import FileError, TextFile
from intently.logs.log_file import LogFile

COPY_ATTEMPTS = 5
_MAGIC = b"SQLite format 3\0"
_SIDE_FILES = ("-wal", "-journal")  # recent changes, and how to undo unfinished ones


def has_table(file: LogFile, table: str) -> bool:
    if not file.head.startswith(_MAGIC):
        return False
    with opened_copy(file.unwatched()) as database:
        return bool(columns_of(database, table))


def columns_of(database: sqlite3.Connection, table: str) -> set[str]:
    return {name for [name] in database.execute("SELECT name FROM pragma_table_info(?)", [table])}


@contextmanager
def opened_copy(file: TextFile) -> Iterator[sqlite3.Connection]:
    try:
        with TemporaryDirectory(prefix="intently-") as folder:
            _copy_at_rest(file, copy := Path(folder) / "history")
            with closing(sqlite3.connect(copy)) as database:
                database.text_factory = lambda text: text.decode(errors="replace")
                yield database
    except (sqlite3.Error, OSError) as error:
        raise FileError(f"it cannot be read as a browser's history: {error}") from None


def _copy_at_rest(file: TextFile, copy: Path) -> None:
    """A copy made during a write may be torn, so it is made again."""
    original = file.path.resolve()
    parts = [Path(f"{original}{suffix}") for suffix in ("", *_SIDE_FILES)]
    for _ in range(COPY_ATTEMPTS):
        before = list(map(_version, parts))
        _unpack(file, copy)
        for suffix, part in zip(_SIDE_FILES, parts[1:], strict=True):
            Path(f"{copy}{suffix}").unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(part, f"{copy}{suffix}")
        if not original.is_file() or before == list(map(_version, parts)):
            return
    raise FileError("the browser keeps writing to it: try again, or close the browser")


def _version(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _unpack(file: TextFile, copy: Path) -> None:
    with file.open_bytes() as data, copy.open("wb") as target:
        target.write(header := data.read(100))
        # Firefox pads its file with megabytes of zeros, which would look like a compression bomb.
        size = int.from_bytes(header[16:18]) * int.from_bytes(header[28:32])
        is_sized = (
            file.path.suffix == ".gz" and header[24:28] == header[92:96] and header[16:17] != b"\0"
        )
        while target.tell() < (size if is_sized else inf) and (chunk := data.read1(1 << 16)):
            target.write(chunk)
