"""Moving an installation from SQLite to PostgreSQL."""

from contextlib import closing
from pathlib import Path

from intently.errors import InputError
from intently.service.installation import DATABASE_FILE, database_url, open_postgres
from intently.store.database import URL_VARIABLE, Database


def move_to_postgres(folder: Path) -> dict[str, int]:
    """Returns the number of rows in each table. The SQLite file keeps its own."""
    if not (url := database_url()):
        raise InputError(f"set {URL_VARIABLE} to the database to move to")
    if not (path := folder / DATABASE_FILE).is_file():
        raise InputError(f"there is nothing to move: {path} does not exist")
    with closing(open_postgres(url)) as target, closing(Database(path)) as source:
        from intently.store.postgres.moving import copy_tables  # psycopg is known to be there

        return copy_tables(source, target)
