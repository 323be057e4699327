"""Copies SQLite's write-ahead log into the database beside the searches, rather than in one of them."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

COMMITS_BETWEEN = 200
_COPY = "PRAGMA wal_checkpoint(PASSIVE)"


class Checkpoints:
    def __init__(self, path: Path, one_writer: threading.Lock) -> None:
        self._path, self._one_writer, self._commits = path, one_writer, 0
        self._thread = ThreadPoolExecutor(1, "intently-checkpoints")

    def count_commit(self) -> None:
        self._commits += 1
        if self._commits == COMMITS_BETWEEN:
            with suppress(RuntimeError):  # the program is ending
                self._thread.submit(self._run)

    def close(self) -> None:
        self._thread.shutdown()

    def _run(self) -> None:
        # After an error, SQLite's own checkpoint still comes once the log is long.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path)) as own:
            own.execute(_COPY)
            own.execute(_COPY)
            # The log starts over only if it is copied to its very end. Little is left by now.
            with self._one_writer:
                own.execute(_COPY)
        self._commits = 0
