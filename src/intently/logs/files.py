"""Opening a user's text file, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from intently.errors import InputError

MAX_LINE_CHARACTERS = 16_000_000
FREELY_INFLATED, MAX_INFLATION = 2_000_000, 200  # real logs shrink 5 to 50 times
_UNDECODED = re.compile("[\udc80-\udcff\x00]")
_GZIP_MAGIC = b"\x1f\x8b"

Progress = Callable[[int], None]  # told how many more bytes have been read


class FileError(InputError):
    """The rest of a file cannot be read."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class _Counted(io.FileIO):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self._progress, self.total = progress, 0

    def readinto(self, buffer: object, /) -> int:
        count = super().readinto(buffer) or 0  # type: ignore[arg-type]
        self._progress(count)
        self.total += count
        return count


class _Inflated(gzip.GzipFile):
    def __init__(self, packed: "io.BufferedReader[_Counted]", counted: _Counted) -> None:
        super().__init__(fileobj=packed)
        self._packed, self._counted, self._size = packed, counted, 0

    def read1(self, size: int = -1) -> bytes:
        data = super().read1(size)
        self._size += len(data)
        if self._size > FREELY_INFLATED and self._size > MAX_INFLATION * self._used():
            raise FileError(
                f"it unpacks to over {MAX_INFLATION} times its size: if it is a real log, unpack it first"
            )
        return data

    def _used(self) -> int:
        return self._packed.tell() if self._packed.seekable() else self._counted.total


class TextFile:
    def __init__(
        self, path: Path, encoding: str = "utf-8", progress: Progress | None = None
    ) -> None:
        try:
            self._encoding = codecs.lookup(encoding).name
            "".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(f"--encoding: there is no encoding {encoding!r}") from None
        self.path = path
        self.progress = progress or (lambda _: None)

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1. Bytes that are not in the encoding stay in, for `check` to find."""
        with self._open() as stream:
            for number, line in enumerate(
                iter(partial(stream.readline, MAX_LINE_CHARACTERS), ""), 1
            ):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise FileError(f"the line is over {MAX_LINE_CHARACTERS:,} characters", number)
                if number == 1:
                    line = self.check(line, 1).removeprefix("\ufeff")
                yield number, line

    def check(self, line: str, number: int) -> str:
        if _UNDECODED.search(line):
            raise FileError(
                f"the text is not {self._encoding.upper()}. Name its encoding with --encoding,"
                " such as --encoding windows-1252 or --encoding utf-16",
                number,
            )
        return line

    def whole(self, lines: Iterable[tuple[int, str]] | None = None, advice: str = "") -> str:
        """The file's lines, or those given, as one text."""
        parts, size = [], 0
        for number, line in lines or self.lines():
            parts.append(self.check(line, number))
            if (size := size + len(line)) > MAX_LINE_CHARACTERS:
                raise FileError(f"the file is over {MAX_LINE_CHARACTERS:,} characters{advice}")
        return "".join(parts)

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        with self.open_bytes() as data:
            yield io.TextIOWrapper(data, self._encoding, "surrogateescape")

    @contextmanager
    def open_bytes(self) -> Iterator["io.BufferedReader[_Counted] | _Inflated"]:
        """Read it with `read1`, which is what holds the limit on unpacking."""
        try:
            with io.BufferedReader(counted := _Counted(self.path, self.progress), 1 << 18) as raw:
                data = _Inflated(raw, counted) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
                yield data
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise FileError(getattr(error, "strerror", None) or str(error)) from None
