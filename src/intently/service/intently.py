"""The one object behind Python, HTTP and the command line."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self, get_args

import msgspec

from intently.errors import InputError
from intently.logs.files import Progress, TextFile
from intently.logs.native import parse_as, parse_rank_request, split_events
from intently.records.evaluations import LATEST_SEARCHES, Evaluation, Stage
from intently.records.events import BaseEvent, Event, Rating, person_key
from intently.records.experiments import ExperimentReport
from intently.records.exports import Budget, ExportFormat, JudgmentSummary, Release
from intently.records.imports import ImportOptions, ImportSummary
from intently.records.profiles import ProfileView, TopicChange, TopicSummary
from intently.records.replies import (
    GoalReport,
    IndexSummary,
    LearnSummary,
    RankReply,
    Receipt,
    SearchDetail,
    SearchReply,
)
from intently.records.sources import SearchOptions
from intently.records.surveys import DependencyRow, Grouping, SurveyForm
from intently.service import forgetting, surveying
from intently.service.editing import apply_edits
from intently.service.installation import Installation, new_id
from intently.service.participation import Participation
from intently.service.recording import record
from intently.service.recording_ubi import record_ubi
from intently.service.search_detail import detail_of, stored_episode
from intently.service.searching import search
from intently.service.topic_setup import change_topics, current_setup, summary_of
from intently.settings import GoalMethod
from intently.store import reading

AnyPath = str | PathLike[str]


def _one_by_one(records: Iterable[object] | Event) -> list[object]:
    if isinstance(records, str):
        records = records.encode(errors="surrogatepass")  # then refused like any broken text
    if isinstance(records, bytes):
        return list(split_events(records))
    return [records] if isinstance(records, Mapping | BaseEvent) else list(records)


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
        self.installation.close()

    def rank(self, results: Iterable[Mapping[str, Any]], **options: Any) -> RankReply:
        """Order and group an engine's results. The options are the fields of `POST /v1/rank`."""
        request = parse_rank_request({"results": list(results), **options})
        return self.installation.ranker.rank(request)

    def search(self, query: str, **options: Any) -> SearchReply:
        """Ask the sources. The options are those of `GET /v1/search`."""
        own = {key: options.pop(key) for key in SearchOptions.__struct_fields__ if key in options}
        request = parse_rank_request({**options, "results": [], "query": query})
        if not query.strip():
            raise InputError("the query is empty")
        return search(self.installation, request, parse_as(own, SearchOptions))

    def complete(
        self,
        prefix: str,
        *,
        user: str | None = None,
        session: str | None = None,
        context: str | None = None,
    ) -> list[str]:
        """Up to eight queries that begin with `prefix`: the person's own, then the crowd's."""
        about = {"query": prefix, "user": user, "session": session, "context": context}
        asked = parse_rank_request({"results": [], **about})
        person = person_key(asked.user, asked.session)
        return self.installation.suggester.complete(asked.query or "", person, asked.context)

    def record(self, events: Iterable[object] | Event) -> Receipt:
        """Add events, as dictionaries or JSON. The accepted ones are on disk when it returns."""
        return record(self.installation, _one_by_one(events))

    def record_ubi(self, records: Iterable[object]) -> Receipt:
        """Add UBI queries and events. Those that `import` would skip are in none of the counts."""
        return record_ubi(self.installation, _one_by_one(records))

    def profile(self, user: str, *, time: int | str | None = None) -> ProfileView:
        """What is known of a person's interests. `time` is the clock for forgetting."""
        asked = parse_rank_request({"results": [], "user": user, "time": time})
        person = person_key(asked.user, None)
        if person is None:
            raise InputError("`user` is needed")
        return self.installation.ranker.view(person, asked.time)

    def edit_profile(self, user: str, *edits: Mapping[str, Any]) -> ProfileView:
        """Each edit has the fields of an `edit` event, from `action` on. One bad edit stops them all."""
        apply_edits(self.installation, edits, {"user": user})
        return self.profile(user)

    def rate(self, user: str, search: str, result: str, value: int) -> None:
        """A thumb up (1) or down (-1) for a result of a recorded search; 0 takes it back."""
        about = {"user": user, "search": search, "result": result, "value": value}
        rating = parse_as({"type": "rating", "id": new_id(), **about}, Rating)
        if all(
            listed.id != rating.result
            for listed in stored_episode(self.installation, rating.search).search.results
        ):
            raise InputError(f"`result` {result!r} is not in that search")
        self.record([rating])

    def topics(self) -> TopicSummary:
        return summary_of(current_setup(self.installation))

    def set_topics(
        self,
        *,
        taxonomy: AnyPath | Mapping[str, str] | None = None,
        pages: AnyPath | Iterable[Mapping[str, str]] | None = None,
        directory: AnyPath | Iterable[Mapping[str, str]] | None = None,
        reset: bool = False,
        encoding: str = "utf-8",
    ) -> TopicSummary:
        """Each part is a file or its content, and replaces the one before. An error changes nothing."""
        from intently.logs import topic_files

        def content(given: Any, name: str, read: Callable[[TextFile], Any]) -> Any:
            if isinstance(given, str | PathLike):
                return read(TextFile(Path(given), encoding))
            listed = given if given is None or isinstance(given, Mapping) else list(given)
            return getattr(parse_as({name: listed}, TopicChange), name)

        return change_topics(
            self.installation,
            content(taxonomy, "taxonomy", topic_files.read_taxonomy),
            content(pages, "pages", topic_files.read_labelled_pages),
            content(directory, "directory", topic_files.read_directory),
            reset,
        )

    def search_detail(self, search_id: str) -> SearchDetail:
        return detail_of(self.installation, search_id)

    def survey(self, search_id: str) -> SurveyForm:
        """The questions that fit the kind of that search's query."""
        return surveying.form_for(self.installation, search_id)

    def dependency(self, by: Grouping = "day") -> list[DependencyRow]:
        """The surveys' scores for each search, user, query or day, or over all of them."""
        if by not in get_args(Grouping):
            raise InputError(f"`by` must be one of: {', '.join(get_args(Grouping))}")
        return surveying.scores(self.installation, by)

    def index(
        self, *paths: AnyPath, encoding: str = "utf-8", progress: Progress | None = None
    ) -> IndexSummary:
        """Add files and folders to the embedded engine. A page replaces any other with its id."""
        from intently.service.indexing import index_files

        return index_files(self.installation, list(map(Path, paths)), encoding, progress)

    def import_files(
        self, *paths: AnyPath, progress: Progress | None = None, **options: Any
    ) -> ImportSummary:
        """Add logs of any known format. The options are those of `intently import`."""
        from intently.service.importing import import_files

        chosen = parse_as(options, ImportOptions)
        return import_files(self.installation, list(map(Path, paths)), chosen, progress)

    def export(self, user: str | None = None) -> Iterator[Event]:
        """Every event, or one user's, as the log stood when the first was read."""
        asked = parse_rank_request({"results": [], "user": user})
        if user is not None and asked.user is None:
            raise InputError("`user` is empty")
        with self.installation.database.reading() as tx:
            yield from reading.all_events(tx, person := person_key(asked.user, None))
        if person and asked.user:
            yield from Participation(self.installation, person).as_events(asked.user)

    def forget(self, *users: str, sessions: bool = False) -> int:
        """Erase people, from the models and the files too. Returns how many events went."""
        named = [parse_rank_request({"results": [], "user": user}).user for user in users]
        if not all(named):
            raise InputError("`user` is needed")
        people = [(None, name) if sessions else (name, None) for name in named]
        count = sum(forgetting.forget_person(self.installation, *person) for person in people)
        self.learn()
        return count

    def forget_search(self, search_id: str) -> int:
        count = forgetting.forget_search(self.installation, search_id)
        self.learn()
        return count

    def learn(self, *, scheduler: str | None = None, full: bool = False) -> LearnSummary:
        """Bring the models level with the log, and publish them. The options are the command's."""
        from intently.service.learning import learn

        return learn(self.installation, scheduler, full=full)

    def experiment(self) -> ExperimentReport:
        """What the running experiment, or else the latest, has found. It is safe to look every day."""
        from intently.service.digesting import digest
        from intently.service.experiment_report import report_experiment

        digest(self.installation)
        with self.installation.database.reading() as tx:
            return report_experiment(self.installation, tx)

    def goals(
        self, query: str, *, context: str | None = None, method: GoalMethod | None = None
    ) -> GoalReport:
        from intently.service.goal_report import report_goals

        parse_rank_request({"results": [], "query": query, "context": context})
        if method not in (None, *get_args(GoalMethod)):
            raise InputError(f"`method` must be one of: {', '.join(get_args(GoalMethod))}")
        home = self.installation
        return report_goals(home, query, context, method or home.settings.goal_method)

    def export_file(
        self,
        path: AnyPath | None,
        *,
        format: ExportFormat = "native",
        user: str | None = None,
        context: str | None = None,
    ) -> JudgmentSummary | None:
        """As `intently export`; None is standard output. Judgments come with a summary."""
        from intently.service import exporting

        file = None if path is None else Path(path)
        exporting.check_options(format, file, user, context)
        if exporting.is_judgments(format):
            return exporting.export_judgments(self.installation, context, format, file)
        exporting.export_events(self.installation, self.export(user), format, file)
        return None

    def backup(self, destination: AnyPath) -> None:
        """Copy the data folder to a new one, while others go on using it."""
        from intently.service.backup import back_up

        back_up(self.installation, Path(destination))

    def publish(self, *, users_only: bool = False, dry_run: bool = False, **budget: Any) -> Release:
        """Frequent queries and clicks, for the `epsilon`, `delta` and `per_person` given."""
        from intently.service.publishing import publish

        try:
            checked = msgspec.convert(budget, Budget)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        return publish(self.installation, checked, users_only, dry_run)

    def evaluate(
        self, *, latest: int = LATEST_SEARCHES, progress: Stage | None = None
    ) -> Evaluation:
        """Replay the last fifth of the searches, `latest` at most. Only the verdict is kept."""
        from intently.service.evaluating import evaluate

        if type(latest) is not int or latest < 1:
            raise InputError("`latest` must be a whole number, 1 or more")
        return evaluate(self.installation, latest, progress or (lambda *_: None))
