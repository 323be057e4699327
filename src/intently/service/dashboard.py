"""The dashboard for a span of days. `learn` prepares the usual spans, so that they open at once."""

from collections.abc import Sequence
from datetime import date

from msgspec import structs

from intently.errors import InputError
from intently.evaluation.statistics import mean_from_sums, mean_of
from intently.interests.decay import DAY_MS
from intently.records.dashboard import Dashboard, PoorQuery, PoorSearch, QueryRow, ShownResult
from intently.records.days import LAST_DAY, date_of, day_of
from intently.records.events import Dwell
from intently.records.surveys import Calibration, DependencyRow, Grouping
from intently.satisfaction.dependency import dependency_of
from intently.satisfaction.summary import dependency_rows, weakest_factors
from intently.service.demand import goals_in_demand
from intently.service.digesting import digest
from intently.service.experiment_report import live_verdict
from intently.service.installation import Installation, now_ms, today
from intently.service.surveying import calibrate
from intently.store import counters, reading, reports, summing
from intently.store.summing import QueryOrder, Span
from intently.store.transaction import Transaction

RECENT_DAYS = (7, 30)
ROWS, CLOSE_LOOKS, COMMON_QUERIES, RESULTS_SHOWN = 50, 10, 500, 10
EVERY_ROW = 2**31 - 1


def span_of(first: date | None, last: date | None) -> Span:
    if first and last and first > last:
        raise InputError(f"the first day, {first}, is after the last, {last}")
    return {"first": day_of(first) if first else 0, "last": day_of(last) if last else LAST_DAY}


def recent_spans(tx: Transaction) -> dict[int, Span]:
    """They end on the last day with a search, so that an old log has them too."""
    last = summing.last_day(tx, today())
    return {days: {"first": max(last - days + 1, 0), "last": last} for days in RECENT_DAYS}


def _name(span: Span) -> str:
    return f"{reports.DASHBOARD}{span['first']}-{span['last']}"


def dashboard(home: Installation, span: Span) -> Dashboard:
    with home.database.reading() as tx:
        return reports.load(tx, _name(span), Dashboard) or _Builder(home, tx, span).build()


def all_queries(home: Installation, span: Span, order: QueryOrder) -> list[QueryRow]:
    """The whole of a list whose top the dashboard keeps."""
    with home.database.reading() as tx:
        return _Builder(home, tx, span).queries(order, EVERY_ROW)


def all_dependency(home: Installation, span: Span, by: Grouping) -> list[DependencyRow]:
    with home.database.reading() as tx:
        return _Builder(home, tx, span).dependency(by, EVERY_ROW)


def refresh(home: Installation) -> None:
    digest(home)
    calibrate(home)
    with home.database.reading() as tx:
        erasures, spans = (
            counters.value(tx, "erased"),
            [summing.ALL_TIME, *recent_spans(tx).values()],
        )
        built = {_name(span): _Builder(home, tx, span).build() for span in spans}
    with home.database.writing(synced=False) as tx:
        reports.drop_dashboards(tx)
        for name, board in built.items() if counters.value(tx, "erased") == erasures else ():
            reports.save(tx, name, board)


class _Builder:
    def __init__(self, home: Installation, tx: Transaction, span: Span) -> None:
        self._home, self._tx, self._span = home, tx, span
        self._calibration = reports.load(tx, reports.CALIBRATION, Calibration) or Calibration()
        self._rated = summing.rated_searches(tx, span)

    def build(self) -> Dashboard:
        tx, span, calibrated = self._tx, self._span, self._calibration.applied
        days = [
            structs.replace(day, estimated_satisfaction=calibrated(day.estimated_satisfaction))
            for day in summing.days(tx, span)
        ]
        gains = [
            day.rank_scoring - day.engine_rank_scoring
            for day in days
            if day.rank_scoring is not None and day.engine_rank_scoring is not None
        ]
        common = summing.queries(tx, span, "commonest", COMMON_QUERIES)
        ambiguous, neglected = goals_in_demand(self._home, tx, common)
        groupings: Sequence[Grouping] = ("all", "day", "query", "user")
        return Dashboard(
            made=now_ms(),
            days=days,
            rank_distance=mean_from_sums(*summing.distance_sums(tx, span)),
            rank_scoring_gain=mean_of(gains),
            experiment=live_verdict(self._home, tx),
            calibration=self._calibration,
            poor_queries=list(map(self._poor_query, self.queries("least satisfying", CLOSE_LOOKS))),
            poor_searches=self._poor_searches(),
            no_results=self.queries("no results", ROWS),
            no_clicks=self.queries("no clicks", ROWS),
            ambiguous=ambiguous,
            neglected=neglected,
            dependency={by: self.dependency(by, ROWS) for by in groupings},
        )

    def queries(self, order: QueryOrder, most: int) -> list[QueryRow]:
        calibrated = self._calibration.applied
        return [
            structs.replace(row, estimated_satisfaction=calibrated(row.estimated_satisfaction))
            for row in summing.queries(self._tx, self._span, order, most)
        ]

    def dependency(self, by: Grouping, most: int) -> list[DependencyRow]:
        rows = dependency_rows(self._rated, by)
        return rows if by == "day" else sorted(rows, key=lambda r: (r.value, r.mean_rating))[:most]

    def _poor_query(self, row: QueryRow) -> PoorQuery:
        [worst] = summing.worst_searches(self._tx, self._span, 1, row)
        surveys = [rated for rated in self._rated if rated.query == row.query]
        return PoorQuery(row, weakest_factors(surveys), self._poor_search(*worst))

    def _poor_searches(self) -> list[PoorSearch]:
        """What people said comes before what is guessed of them."""
        scored = [(dependency_of(rated.ratings), rated) for rated in self._rated]
        let_down = sorted(
            (s.mean_rating, r.search, r.estimate) for s, r in scored if not s.dependent
        )
        chosen = {search: estimate for _, search, estimate in let_down[: CLOSE_LOOKS // 2]}
        chosen |= dict(summing.worst_searches(self._tx, self._span, CLOSE_LOOKS - len(chosen)))
        return [self._poor_search(*pair) for pair in chosen.items()]

    def _poor_search(self, search_id: str, estimate: float) -> PoorSearch:
        episode = reading.episode(self._tx, search_id)
        assert episode, "an erasure drops a search's facts with it"
        search, clicks = episode.search, episode.clicks()
        texts = {
            r.id: r for r in self._home.catalogue.complete(self._tx, search.results, at=search.at)
        }
        stays = sorted((e.seconds, e.result) for e in episode.interactions if isinstance(e, Dwell))
        longest = {result: seconds for seconds, result in stays}
        shown = [
            ShownResult(
                n,
                (texts[key].title or texts[key].url or key)[:200],
                key in clicks,
                longest.get(key),
            )
            for n, key in enumerate(episode.shown(), 1)
            if n <= RESULTS_SHOWN or key in clicks
        ]
        surveys = [rated for rated in self._rated if rated.search == search_id]
        return PoorSearch(
            search.id,
            date_of(search.at // DAY_MS),
            search.query or "",
            self._calibration.applied(estimate),
            dependency_of(surveys[0].ratings).mean_rating if surveys else None,
            weakest_factors(surveys),
            shown,
        )
