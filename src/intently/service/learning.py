"""Rebuilding the models from the log, a query at a time."""

from collections.abc import Sequence

from intently.behaviour.episodes import Episode
from intently.behaviour.feedback import FeedbackSession, feedback_sessions
from intently.behaviour.position_bias import PositionCounts
from intently.behaviour.query_kind import click_entropy, query_kind
from intently.behaviour.tally import tally_clicks
from intently.goals.learning import learn_goals
from intently.records.events import Result
from intently.records.models import LearnedGoal, QueryModel, SiteModel
from intently.records.replies import LearnSummary
from intently.service.installation import Installation, now_ms
from intently.service.knowledge import SITE_KEY
from intently.settings import GoalMethod
from intently.store import models, reading
from intently.store.transaction import Transaction

SEARCHES_A_QUERY = 50_000  # the latest; it bounds memory
LEAST_CROWD = 2  # what one person alone clicked reaches no one else


class QueryHistory:
    def __init__(self, home: Installation, tx: Transaction, key: str) -> None:
        self._home, self._tx = home, tx
        self.episodes: list[Episode] = reading.episodes_of_query(tx, key, SEARCHES_A_QUERY)
        sessions = feedback_sessions(self.episodes, home.settings.anonymous_weight)
        self.sessions = [session for session in sessions if session.shown and session.trust]
        self.clicked: list[FeedbackSession] = [s for s in self.sessions if s.clicks]

    def has_crowd(self) -> bool:
        return len({session.person for session in self.clicked}) >= LEAST_CROWD

    def goals(self, method: GoalMethod) -> tuple[list[LearnedGoal], dict[int, float]]:
        query = self.episodes[-1].search.query or ""
        return learn_goals(query, self.clicked, self._latest_texts, method)

    def _latest_texts(self, ids: Sequence[str]) -> list[Result]:
        latest: dict[str, Result] = {}
        wanted = set(ids)
        for episode in reversed(self.episodes):
            if not wanted:
                break
            latest |= {r.id: r for r in episode.search.results if r.id in wanted}
            wanted -= latest.keys()
        return self._home.catalogue.complete(self._tx, [latest[result] for result in ids])


def learn(home: Installation) -> LearnSummary:
    with home.database.writing() as tx:
        generation = models.begin_generation(tx, now_ms())
    positions, method = PositionCounts(), home.settings.goal_method
    searches = queries = with_goals = 0
    after = ""
    while True:
        learned = []
        with home.database.reading() as tx:
            if not (keys := reading.query_keys(tx, after)):
                break
            for key in keys:
                history = QueryHistory(home, tx, key)
                searches += len(history.episodes)
                if not history.sessions:
                    continue
                tally = tally_clicks(history.sessions)
                positions.add(tally)
                if history.has_crowd() and any(tally.clicks):
                    kind, entropy = (
                        query_kind(history.clicked, tally.clicks),
                        click_entropy(tally.clicks),
                    )
                    goals, _ = history.goals(method)
                    learned.append((key, QueryModel(tally, kind, round(entropy, 3), method, goals)))
                    with_goals += len(goals) > 1
        with home.database.writing() as tx:
            models.save(tx, generation, learned)
        queries, after = queries + len(keys), keys[-1]
    with home.database.writing() as tx:
        models.save(tx, generation, [(SITE_KEY, SiteModel(positions.usual_rates().tolist()))])
        models.publish(tx, generation)
    return LearnSummary(searches, queries, with_goals)
