"""One query's searches, and what can be learned from them."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from intently.behaviour.episodes import Episode
from intently.behaviour.feedback import FeedbackSession, feedback_sessions, session_of
from intently.behaviour.query_kind import click_entropy, query_kind
from intently.behaviour.tally import tally_clicks
from intently.goals.learning import learn_goals
from intently.records.events import Result
from intently.records.models import ClickTally, LearnedGoal, QueryModel
from intently.service.installation import Installation
from intently.settings import GoalMethod
from intently.store import reading
from intently.store.transaction import Transaction

SEARCHES_A_QUERY = 50_000  # the latest; it bounds memory
LEAST_CROWD = 2  # what one person alone clicked reaches no one else


class QueryHistory:
    def __init__(
        self,
        home: Installation,
        episodes: Sequence[Episode],
        sessions: list[FeedbackSession] | None = None,
    ) -> None:
        """`episodes` are in time order, and `sessions` has one for each."""
        self._home, self.episodes = home, episodes
        self._all_sessions = sessions or feedback_sessions(episodes, home.settings.anonymous_weight)
        self.sessions = [s for s in self._all_sessions if s.shown and s.trust]
        self.clicked: list[FeedbackSession] = [s for s in self.sessions if s.clicks]

    @classmethod
    def of(
        cls, home: Installation, tx: Transaction, key: str, most: int = SEARCHES_A_QUERY
    ) -> "QueryHistory":
        return cls(home, reading.episodes_of_query(tx, key, most))

    def before(self, time: int) -> "QueryHistory":
        count = bisect_left(self.episodes, time, key=lambda episode: episode.search.at)
        episodes, sessions = (
            [e.before(time) for e in self.episodes[:count]],
            self._all_sessions[:count],
        )
        cut = [n for n, episode in enumerate(episodes) if episode is not self.episodes[n]]
        if count == len(self.episodes) and not cut:
            return self
        for n in cut:
            sessions[n] = session_of(episodes[n], sessions[n].person, sessions[n].trust)
        return QueryHistory(self._home, episodes, sessions)

    def has_crowd(self) -> bool:
        return len({session.person for session in self.clicked}) >= LEAST_CROWD

    @cached_property
    def tally(self) -> ClickTally | None:
        return tally_clicks(self.sessions) if self.sessions else None

    def whole_list_tally(self) -> ClickTally | None:
        """A log of clicks alone would make every position look sure to be clicked."""
        whole = [session for session in self.sessions if session.lone_positions is None]
        if len(whole) == len(self.sessions):
            return self.tally
        return tally_clicks(whole) if whole else None

    def counts(self) -> QueryModel | None:
        """The model without its goals. None if no one clicked."""
        tally = self.tally if self.clicked else None
        if tally is None or not any(tally.clicks):
            return None
        kind, entropy = (
            query_kind(self.clicked, tally.clicks),
            round(click_entropy(tally.clicks), 3),
        )
        return QueryModel(tally, kind, entropy, self._home.settings.goal_method, [])

    def goals(
        self, tx: Transaction, method: GoalMethod
    ) -> tuple[list[LearnedGoal], dict[int, float]]:
        query = self.episodes[-1].search.query or ""
        return learn_goals(query, self.clicked, lambda ids: self.latest_texts(tx, ids), method)

    def latest_texts(self, tx: Transaction, ids: Sequence[str]) -> list[Result]:
        latest: dict[str, Result] = {}
        wanted = set(ids)
        for episode in reversed(self.episodes):
            if not wanted:
                break
            latest |= {r.id: r for r in episode.search.results if r.id in wanted}
            wanted -= latest.keys()
        return self._home.catalogue.complete(tx, [latest[result] for result in ids])
