"""Bringing a database's schema up to date."""

import threading
from collections.abc import Callable

from sqlalchemy import Connection, inspect, text

from intently.errors import IntentlyError
from intently.store.schema import REVISION

_ONE_MIGRATION = threading.Lock()  # Alembic keeps its connection in a global


def migrate(
    connection: Connection,
    name: str,
    begin_alone: str,
    finish: Callable[[Connection], None] = lambda _: None,
) -> None:
    found = None
    if inspect(connection).has_table("alembic_version"):
        found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found == REVISION:
        return
    if found and found > REVISION:
        raise IntentlyError(f"{name} was written by a newer Intently: upgrade to open it")
    from alembic import command, config  # slow to load, and seldom needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "intently.store:migrations")
    with _ONE_MIGRATION:
        connection.exec_driver_sql(begin_alone)  # other processes wait here
        command.upgrade(settings, "head")
        finish(connection)
        connection.commit()
