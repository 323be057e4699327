"""Learns from the earlier part of the log, then ranks each later search before its clicks are told."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

from intently.behaviour.episodes import Episode
from intently.errors import UnavailableError
from intently.evaluation.click_rate import ClickRate
from intently.evaluation.findings import findings
from intently.evaluation.scoring import Scored, listed_ids, score
from intently.records.evaluations import Coverage, Evaluation, Stage
from intently.records.events import AnyInteraction, Document, Event, Interaction, Search
from intently.records.replies import RankRequest
from intently.service.bulk_writing import BulkWriter
from intently.service.installation import Installation
from intently.service.learning import learn
from intently.service.recording import append_events
from intently.service.scratch import scratch_twin
from intently.store import reading, replaying, reports
from intently.store.transaction import Transaction

LEARNED_PERCENT = 80
BATCH = 10_000


def evaluate(home: Installation, latest: int, progress: Stage) -> Evaluation:
    with scratch_twin(home) as twin:
        with home.database.reading() as tx:
            replay = _Replay(tx, twin, latest, progress)
            replay.copy_the_past(tx)
        rows = replay.scores()
    evaluation = findings(rows, replay.coverage, datetime.now(UTC).date())
    with home.database.writing() as tx:
        reports.save(tx, reports.EVALUATION, evaluation.verdict)
    return evaluation


class _Replay:
    def __init__(self, tx: Transaction, twin: Installation, latest: int, progress: Stage) -> None:
        self._twin, self._progress = twin, progress
        searches = replaying.search_count(tx)
        fifth = searches - searches * LEARNED_PERCENT // 100
        held_out = replaying.last_searches(tx, min(fifth, latest))
        self.coverage = Coverage(
            searches,
            searches - len(held_out),
            len(held_out),
            is_capped=fifth > latest,
            is_simulated=reading.has_simulated(tx),
        )
        self._times = {search: time for search, time, _ in held_out}
        self._baseline = ClickRate({key for *_, key in held_out})
        self._later: list[Event] = []

    def copy_the_past(self, tx: Transaction) -> None:
        past, done, total = self._sift(tx), 0, reading.events_so_far(tx)
        with BulkWriter(self._twin) as writer:
            while self._times and (batch := list(islice(past, BATCH))):
                writer.store(batch)
                self._progress("Copying the log", done := done + len(batch), total)

    def _sift(self, tx: Transaction) -> Iterator[Event]:
        """Gives the events from before the first held-out search, and keeps the rest for later."""
        cut, described = min(self._times.values()), set[str]()
        for event in reading.all_events(tx):
            if isinstance(event, Document):
                # A catalogue is often imported after the log, so a first version is never late.
                is_past = event.at <= cut or event.id not in described
                described.add(event.id)
            else:
                is_past = event.at <= cut and _search_of(event) not in self._times
            if is_past:
                self._baseline.see(event)
                yield event
            else:
                self._later.append(event)

    def _turn(self, event: Event) -> tuple[int, str, bool]:
        """A click never comes before its search, whatever its clock said."""
        search = _search_of(event)
        return max(event.at, self._times.get(search, 0)), search, not isinstance(event, Search)

    def scores(self) -> list[Scored]:
        followed = defaultdict[str, list[AnyInteraction]](list)
        for event in self._later:
            if isinstance(event, Interaction):
                followed[event.search].append(event)
        self._progress("Learning", 0, None)
        learn(self._twin, reports=False)
        rows, untold, tally = list[Scored](), list[Event](), self.coverage
        for event in sorted(self._later, key=self._turn):
            if isinstance(event, Search):
                episode = Episode.of(event, followed[event.id])
                if event.partial:
                    tally.partial += 1
                elif not episode.clicks():
                    tally.without_a_click += 1
                else:
                    rows.append(self._score(episode, untold))
                    untold = []
                done = len(rows) + tally.partial + tally.without_a_click
                self._progress("Replaying", done, tally.replayed)
            untold.append(event)
            self._baseline.see(event)
        tally.scored, tally.in_own_order = len(rows), sum(row.in_own_order for row in rows)
        return rows

    def _score(self, episode: Episode, untold: list[Event]) -> Scored:
        with self._twin.database.writing(synced=False) as tx:
            append_events(self._twin, tx, untold)
        s = episode.search
        request = RankRequest(
            s.results, s.query, s.user, s.session, s.context, s.time, record=False
        )
        by_click_rate = self._baseline.order(s, listed_ids(episode))
        if (reply := self._twin.ranker.rank(request)).degraded:
            raise UnavailableError(f"the replay cannot rank: {reply.degraded}")
        return score(episode, by_click_rate, reply)


def _search_of(event: Event) -> str:
    return event.search if isinstance(event, Interaction) else event.id
