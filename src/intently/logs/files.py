"""Opening a user's text file, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from intently.errors import InputError

MAX_LINE_CHARACTERS = 16_000_000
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
        self._progress = progress

    def readinto(self, buffer: object, /) -> int:
        count = super().readinto(buffer) or 0  # type: ignore[arg-type]
        self._progress(count)
        return count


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
        self._progress = progress or (lambda _: None)

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1. Bytes that are not in the encoding stay in, for `check` to find."""
        with self._open() as stream:
            for number, line in enumerate(
                iter(lambda: stream.readline(MAX_LINE_CHARACTERS), ""), 1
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

    def whole(self) -> str:
        lines, size = [], 0
        for number, line in self.lines():
            lines.append(self.check(line, number))
            if (size := size + len(line)) > MAX_LINE_CHARACTERS:
                raise FileError(f"the file is over {MAX_LINE_CHARACTERS:,} characters")
        return "".join(lines)

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        try:
            with io.BufferedReader(_Counted(self.path, self._progress), 1 << 18) as raw:
                data = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
                yield io.TextIOWrapper(data, self._encoding, "surrogateescape")
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise FileError(getattr(error, "strerror", None) or str(error)) from None
