"""Rows that could not be read, kept in a file with their line and the reason."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Any, Self, TextIO
from urllib.parse import unquote_plus

from msgspec import structs

from intently.records.replies import Problem
from intently.service.installation import Installation
from intently.store.tombstones import Tombstones

SHOWN_PROBLEMS = 5
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')
# A bad row cannot be parsed, so it is cut in each way that might leave an id whole.
_PIECES = [re.compile(cut) for cut in (r"\w+", r"[\w.@+-]+", r"[^,;|\t\"']+", r"[^\s\"']+")]


def _names_in(entry: dict[str, Any]) -> Iterator[str]:
    text = "\t".join(value for value in entry.values() if isinstance(value, str))
    for piece in _PIECES:
        yield from map(str.strip, piece.findall(f"{text}\t{unquote_plus(text)}"))
    for quoted in _QUOTED.findall(text):
        with suppress(ValueError):
            yield json.loads(quoted)


def _files(home: Installation) -> list[Path]:
    return sorted((home.folder / "rejected").glob("*.jsonl"))


def blank_erased_rows(home: Installation) -> None:
    """In place, as an import may still be adding to the file."""
    with home.database.reading() as tx:
        if not (tombstones := Tombstones.if_any(tx)):
            return
        for path in _files(home):
            with path.open("rb") as lines, path.open("r+b") as file:
                for line in lines:
                    entry = {"row": line.decode(errors="replace")}
                    with suppress(ValueError):
                        entry = json.loads(line)
                    if tombstones.has_any(set(_names_in(entry))):
                        file.seek(lines.tell() - len(line))
                        file.write(b"{}".ljust(len(line) - 1))


def drop_old_rows(home: Installation, before: int) -> None:
    for path in _files(home):
        if path.stat().st_mtime * 1000 < before:
            path.unlink()


class Rejects:
    def __init__(self, home: Installation, user: str | None = None, *, keep: bool = True) -> None:
        """`user` is whose rows they all are. Without `keep` they are only counted."""
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{token_hex(2)}.jsonl"
        self._home, self._path, self._keep = home, home.folder / "rejected" / name, keep
        self._whose = {"user": user} if user else {}
        self._stream: TextIO | None = None
        self.count = 0
        self.first: list[Problem] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._stream:
            self._stream.close()

    @property
    def file(self) -> str | None:
        return str(self._path) if self._stream else None

    def add(self, problem: Problem, row: str = "") -> None:
        self.count += 1
        if len(self.first) < SHOWN_PROBLEMS:
            self.first.append(problem)
        if self._keep:
            self._write(structs.asdict(problem) | self._whose | {"row": row.rstrip("\n")})

    def _write(self, entry: dict[str, Any]) -> None:
        if self._stream is None:
            self._path.parent.mkdir(exist_ok=True)
            self._stream = self._path.open("w", 1, "utf-8", "backslashreplace")
        with self._home.database.reading() as tx:
            if (erased := Tombstones.if_any(tx)) and erased.has_any(set(_names_in(entry))):
                entry = {"line": entry["line"], "error": "the row may be an erased person's"}
        print(json.dumps(entry, ensure_ascii=False), file=self._stream)
