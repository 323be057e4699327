"""Rows that could not be read, kept in a file with their line and the reason."""

import json
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Self, TextIO

from msgspec import structs

from intently.records.replies import Problem

SHOWN_PROBLEMS = 5


class Rejects:
    def __init__(self, data_folder: Path | None) -> None:
        """Without a folder they are only counted."""
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{token_hex(2)}.jsonl"
        self._path = data_folder and data_folder / "rejected" / name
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
        if self._path is None:
            return
        if self._stream is None:
            self._path.parent.mkdir(exist_ok=True)
            self._stream = self._path.open("w", encoding="utf-8", errors="backslashreplace")
        entry = structs.asdict(problem) | {"row": row.rstrip("\n")}
        print(json.dumps(entry, ensure_ascii=False), file=self._stream)
