"""The demo's simulated month: the engine alone, then an experiment, then Intently's order."""

from itertools import count, islice
from random import Random

from msgspec import structs

from intently.evaluation.interleaving import team_draft
from intently.evaluation.simulation import Simulation
from intently.interests.decay import DAY_MS
from intently.records.dashboard import SourceHealth
from intently.records.events import Result, Search
from intently.records.experiments import Trial
from intently.records.replies import RankRequest
from intently.service.installation import Installation, today
from intently.service.learning import learn
from intently.service.recording import record
from intently.service.simulating import sample_pages
from intently.settings import Interleaving
from intently.store import source_health

SEARCHES, PEOPLE, DAYS = 1400, 120, 28
EXPERIMENT_FROM, PERSONAL_FROM = 10, 18  # days
EVENTS_AT_ONCE = 200
_SETUP = Interleaving("simulated", days=7)


class _Month:
    def __init__(self, home: Installation) -> None:
        self._home, self._rng, pages = home, Random(0), sample_pages()
        self._first = today() - DAYS
        self._texts = {
            page.id: Result(page.id, "", page.title, page.snippet, page.fields) for page in pages
        }
        self._has_learned = False
        self.events = Simulation(pages, PEOPLE, 0, self._serve).events(
            SEARCHES, self._first * DAY_MS, DAYS * DAY_MS - 3_600_000
        )

    def _serve(self, search: Search) -> Search:
        home, query, day = self._home, search.query or "", search.at // DAY_MS - self._first
        results = [self._texts[result.id] for result in search.results]
        if results and " " not in query:
            results = home.engine.search(query, home.settings.search_depth)
        search = structs.replace(search, results=results)
        if day < EXPERIMENT_FROM or not results:
            return search
        if not self._has_learned:
            self._has_learned = bool(learn(home))
        asked = RankRequest(
            results, query, search.user, time=search.time, record=False, group=False
        )
        rows, trial = [ranked.original_rank - 1 for ranked in home.ranker.rank(asked).results], None
        if day < PERSONAL_FROM:
            rows, teams = team_draft(
                rows, sorted(rows), (self._rng.random() < 0.5 for _ in count())
            )
            trial = Trial(_SETUP, "interleaved", teams)
        return structs.replace(search, order=[results[row].id for row in rows], experiment=trial)


def live_a_month(home: Installation) -> None:
    month = _Month(home)
    while some := list(islice(month.events, EVENTS_AT_ONCE)):
        record(home, some)
    with home.database.writing() as tx:
        asked = SourceHealth(home.sources.index_name, SEARCHES, 0, "")
        source_health.add(tx, today() - 1, [asked])
