"""The one object behind Python, HTTP and the command line."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self, get_args

from intently.errors import InputError, NotFoundError
from intently.logs.files import Progress
from intently.logs.native import parse_rank_request, split_events
from intently.records.events import BaseEvent, Event
from intently.records.replies import (
    GoalReport,
    ImportSummary,
    IndexSummary,
    LearnSummary,
    RankReply,
    Receipt,
    SearchDetail,
    SearchReply,
)
from intently.service.importing import import_files
from intently.service.installation import Installation
from intently.service.recording import record
from intently.settings import GoalMethod
from intently.store import reading

AnyPath = str | PathLike[str]


class Intently:
    """An installation in the folder `data`. Keywords override its `intently.toml`.

    Threads may share one, and several processes may open the same folder.
    """

    def __init__(self, data: AnyPath = "intently-data", **settings: Any) -> None:
        self.installation = Installation(Path(data), settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.installation.database.close()

    def rank(self, results: Iterable[Mapping[str, Any]], **options: Any) -> RankReply:
        """Order and group an engine's results. The options are the fields of `POST /v1/rank`."""
        request = parse_rank_request({"results": list(results), **options})
        return self.installation.ranker.rank(request)

    def search(self, query: str, **options: Any) -> SearchReply:
        """Search the index, with the same options as `rank`."""
        request = parse_rank_request({**options, "results": [], "query": query})
        if not query.strip():
            raise InputError("the query is empty")
        return self.installation.ranker.search(request)

    def record(self, events: Iterable[object] | Event) -> Receipt:
        """Add events, as dictionaries or JSON. The accepted ones are on disk when it returns."""
        if isinstance(events, str):
            events = events.encode(errors="surrogatepass")  # then refused like any broken text
        if isinstance(events, bytes):
            events = split_events(events)
        elif isinstance(events, Mapping | BaseEvent):
            events = [events]
        return record(self.installation, list(events))

    def search_detail(self, search_id: str) -> SearchDetail:
        with self.installation.database.reading() as tx:
            episode = reading.episode(tx, search_id)
        if episode is None:
            raise NotFoundError(f"there is no search with the id {search_id!r}")
        return SearchDetail(episode.search, episode.interactions)

    def index(
        self, *paths: AnyPath, encoding: str = "utf-8", progress: Progress | None = None
    ) -> IndexSummary:
        """Add files and folders to the embedded engine. A page replaces any other with its id."""
        from intently.service.indexing import index_files

        return index_files(self.installation, list(map(Path, paths)), encoding, progress)

    def import_files(
        self, *paths: AnyPath, encoding: str = "utf-8", progress: Progress | None = None
    ) -> ImportSummary:
        return import_files(self.installation, list(map(Path, paths)), encoding, progress)

    def export(self) -> Iterator[Event]:
        """Every event, as the log stood when the first was read."""
        with self.installation.database.reading() as tx:
            yield from reading.all_events(tx)

    def learn(self) -> LearnSummary:
        """Rebuild the models from the log, and publish them to every process."""
        from intently.service.learning import learn

        return learn(self.installation)

    def goals(
        self, query: str, *, context: str | None = None, method: GoalMethod | None = None
    ) -> GoalReport:
        from intently.service.goal_report import report_goals

        parse_rank_request({"results": [], "query": query, "context": context})
        if method not in (None, *get_args(GoalMethod)):
            raise InputError(f"`method` must be one of: {', '.join(get_args(GoalMethod))}")
        home = self.installation
        return report_goals(home, query, context, method or home.settings.goal_method)
