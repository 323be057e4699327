"""How long a search waits for the write lock."""

from collections.abc import Callable
from typing import TypeVar

from intently.errors import BusyError, UnavailableError
from intently.store.database import Database
from intently.store.transaction import Transaction

T = TypeVar("T")
USUAL_SECONDS, HURRIED_SECONDS, HOPELESS_SECONDS = 1.0, 0.01, 0.002


class SearchWriter:
    """Once a write has failed, searches hardly wait until one succeeds. So they never pile up."""

    def __init__(self, database: Database) -> None:
        self._database, self.is_failing = database, False

    def write(self, work: Callable[[Transaction], T], *, hurried: bool = False) -> T:
        """Not synced: the search's first click will wait for the disk, and takes the search with it.

        A `BusyError` means that the caller was `hurried`, and that a longer wait is worth trying.
        """
        was_failing = self.is_failing
        seconds = HOPELESS_SECONDS if was_failing else HURRIED_SECONDS if hurried else USUAL_SECONDS
        try:
            with self._database.writing(synced=False, patience=seconds) as tx:
                done = work(tx)
        except UnavailableError as error:
            if hurried and not was_failing and isinstance(error, BusyError):
                raise
            self.is_failing = True
            raise UnavailableError(str(error)) from error
        self.is_failing = False
        return done
