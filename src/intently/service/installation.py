"""One data folder and everything that is opened from it."""

import os
import time
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from intently.bounded_cache import empty_all_caches
from intently.errors import InputError, IntentlyError, without_extra
from intently.interests.decay import DAY_MS
from intently.records.models import MODEL_FORMAT
from intently.service.search_writer import SearchWriter
from intently.service.source_watch import SourceWatch
from intently.service.tokens import SearchTokens
from intently.settings import load_settings
from intently.store import models
from intently.store.appending import Appender
from intently.store.catalogue import Catalogue
from intently.store.database import URL_VARIABLE, Database
from intently.store.secrets import secret

if TYPE_CHECKING:
    from intently.service.ranker import Ranker
    from intently.service.suggesting import Suggester
    from intently.service.understanding import Understanding
    from intently.sources.embedded import EmbeddedEngine
    from intently.sources.federation import Sources
    from intently.store.postgres.database import PostgresDatabase

DATABASE_FILE = "intently.db"


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def today() -> int:
    return now_ms() // DAY_MS


def new_id() -> str:
    """Rising, so that indexes grow at their ends and events of one millisecond keep their order."""
    return f"{time.time_ns():x}{token_hex(6)}"


def database_url() -> str:
    return os.environ.get(URL_VARIABLE, "").strip()


def open_postgres(url: str) -> "PostgresDatabase":
    if not find_spec("psycopg"):
        raise without_extra("postgres", URL_VARIABLE)
    from intently.store.postgres.database import PostgresDatabase

    return PostgresDatabase(url)


class Installation:
    """The heavy parts load on first use, so a command pays only for what it runs."""

    def __init__(self, folder: Path, overrides: dict[str, Any], *, apart: bool = False) -> None:
        """One that is `apart` keeps to its own folder, even where PostgreSQL is set."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be the data folder: {error.strerror}") from None
        self.folder = folder
        self.settings = load_settings(folder, overrides)
        url = "" if apart else database_url()
        self.is_on_postgres = bool(url)
        self.database = open_postgres(url) if url else Database(folder / DATABASE_FILE)
        self.catalogue = Catalogue()
        self.log = Appender()
        self.source_watch = SourceWatch(self.database)
        self.search_writer = SearchWriter(self.database)
        self._erasures = 0
        self._refuse_newer_models()

    def _refuse_newer_models(self) -> None:
        """Or the next `learn` would drop them from under the version that made them."""
        with self.database.reading() as tx:
            newest = models.newest_format(tx)
        if newest > MODEL_FORMAT:
            self.database.close()
            raise IntentlyError(
                f"the models in {self.folder} were written by a newer Intently: upgrade to open it"
            )

    def notice_erasures(self, count: int) -> None:
        if count > self._erasures:
            self._erasures = count
            empty_all_caches()

    @property
    def encoder(self) -> str | None:
        """A folder beside the settings comes before a hub name."""
        name = self.settings.encoder
        return (
            str((self.folder / name).absolute()) if name and (self.folder / name).is_dir() else name
        )

    @cached_property
    def engine(self) -> "EmbeddedEngine":
        from intently.sources.embedded import EmbeddedEngine

        return EmbeddedEngine(self.folder / "index")

    @cached_property
    def sources(self) -> "Sources":
        from intently.sources.federation import Sources

        return Sources(self.settings, self.engine)

    @cached_property
    def suggester(self) -> "Suggester":
        from intently.service.suggesting import Suggester

        return Suggester(self)

    @cached_property
    def tokens(self) -> SearchTokens:
        return SearchTokens(secret(self.database, "signing"))

    @cached_property
    def understanding(self) -> "Understanding":
        from intently.service.understanding import Understanding

        return Understanding(self)

    def close(self) -> None:
        if "sources" in vars(self):
            self.sources.close()
        self.source_watch.write()
        self.database.close()

    @property
    def is_ranking(self) -> bool:
        return "ranker" in vars(self)

    @cached_property
    def ranker(self) -> "Ranker":
        from intently.service.ranker import Ranker

        return Ranker(self)
