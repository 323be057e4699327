"""Counts the sources' answers in memory, and writes them now and then."""

import threading
from collections.abc import Sequence
from time import monotonic, time

from intently.errors import UnavailableError
from intently.records.dashboard import SourceHealth
from intently.records.replies import Failure
from intently.store import source_health
from intently.store.database import Database

WRITE_SECONDS = 10
PATIENCE_SECONDS = 0.1  # a search is waiting


class SourceWatch:
    def __init__(self, database: Database) -> None:
        self._database, self._lock, self._due = database, threading.Lock(), 0.0
        self._counts: dict[str, SourceHealth] = {}

    def note(self, asked: Sequence[str], failures: Sequence[Failure]) -> None:
        errors = {failure.source: failure.error for failure in failures}
        with self._lock:
            for name in asked:
                answer = SourceHealth(name, 1, int(name in errors), errors.get(name, ""))
                self._counts[name] = answer.after(self._counts.get(name))
        if failures or monotonic() > self._due:
            self.write()

    def write(self) -> None:
        """What cannot be written now is kept for the next time."""
        with self._lock:
            counts, self._counts, self._due = self._counts, {}, monotonic() + WRITE_SECONDS
        if not counts:
            return
        try:
            with self._database.writing(synced=False, patience=PATIENCE_SECONDS) as tx:
                source_health.add(tx, int(time()) // 86_400, counts.values())
        except UnavailableError:
            with self._lock:
                newer = {name: one.after(counts.get(name)) for name, one in self._counts.items()}
                self._counts = counts | newer
