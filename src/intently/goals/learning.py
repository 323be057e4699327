"""One query's searches to its model."""

from collections import Counter
from collections.abc import Callable, Sequence

from intently.behaviour.feedback import FeedbackSession
from intently.goals import mixture, pseudo_documents
from intently.goals.similarity import ANCHORS
from intently.records.events import Result
from intently.records.models import LearnedGoal
from intently.settings import GoalMethod
from intently.text.describe import describe
from intently.text.result_set import ResultSet

MOST_SESSIONS = 1000
SESSIONS_A_PERSON = 5


def usable_sessions(sessions: Sequence[FeedbackSession]) -> list[FeedbackSession]:
    """The latest with a click, and few enough from each person that none can crowd out the rest."""
    made: Counter[int] = Counter()
    kept = []
    for session in reversed(sessions):
        if session.clicks and session.trust > 0 and made[session.person] < SESSIONS_A_PERSON:
            made[session.person] += 1
            kept.append(session)
    return kept[:MOST_SESSIONS]


def candidates(sessions: Sequence[FeedbackSession]) -> list[str]:
    """The results to learn goals over: the clicked ones first, then the most shown."""
    clicks, views = Counter[str](), Counter[str]()
    for session in sessions:
        clicks.update(set(session.clicks))
        views.update(session.shown)
    return sorted(views, key=lambda result: (-clicks[result], -views[result]))[:ANCHORS]


def learn_goals(
    query: str,
    sessions: Sequence[FeedbackSession],
    texts_of: Callable[[list[str]], list[Result]],
    method: GoalMethod,
) -> tuple[list[LearnedGoal], dict[int, float]]:
    """The goals, and for the papers' method the CAP that each K reached."""
    sessions = usable_sessions(sessions)
    results = [r for r in texts_of(candidates(sessions)) if r.title or r.snippet or r.url]
    if len(results) < 2:
        return [], {}
    result_set, ids = ResultSet(query, describe(results)), [result.id for result in results]
    if method == "mixture":
        return mixture.learn_goals(result_set, ids, sessions), {}
    return pseudo_documents.learn_goals(result_set, ids, sessions)
