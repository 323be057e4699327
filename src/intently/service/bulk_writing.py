"""Storing many events. Large batches are several times quicker, but a server must wait for each."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from time import monotonic
from typing import Self

from intently.records.events import Event
from intently.service.installation import Installation
from intently.service.recording import append_events
from intently.store import reading
from intently.store.appending import Outcome

FEWEST_EVENTS, MOST_EVENTS = 2000, 100_000
SHARED_SECONDS = 60  # how long batches stay small after someone else has written


class BulkWriter:
    """All is on disk on leaving it."""

    def __init__(self, home: Installation) -> None:
        self._home, self.batch_size = home, FEWEST_EVENTS
        self._place: int | None = None
        self._shared_until = 0.0
        self._thread = ThreadPoolExecutor(1, "intently-commits")
        self._commit = self._thread.submit(lambda: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
        self._commit.result()

    def store(self, events: Sequence[Event]) -> list[Outcome]:
        self._commit.result()
        with ExitStack() as stack:
            tx = stack.enter_context(self._home.database.writing(in_bulk=True))
            if self._place not in (None, reading.events_so_far(tx)):
                self._shared_until = monotonic() + SHARED_SECONDS
            outcomes = append_events(self._home, tx, events)
            self._place = reading.events_so_far(tx)
            if monotonic() < self._shared_until:
                self.batch_size = FEWEST_EVENTS
            else:
                self.batch_size = min(4 * self.batch_size, MOST_EVENTS)
                # The disk works while the next batch is read.
                self._commit = self._thread.submit(stack.pop_all().close)
        return outcomes
