"""A copy of the database as of one moment. Writers do not wait for it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from intently.errors import UnavailableError
from intently.store.database import BUSY_SECONDS


def copy_database(source: Path, target: Path) -> None:
    """Unlike a copy of the pages, it holds no trace of deleted rows."""
    try:
        with closing(sqlite3.connect(source, BUSY_SECONDS)) as connection:
            connection.execute("VACUUM INTO ?", [str(target.absolute())])
    except sqlite3.Error as error:
        raise UnavailableError(f"{source} cannot be copied: {error}") from error
