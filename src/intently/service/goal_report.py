"""One query's goals, worked out afresh from the log, with how well they serve its sessions."""

from collections import Counter

from intently.goals.cap import score_grouping
from intently.goals.grouping import find_goals
from intently.goals.learning import candidates, usable_sessions
from intently.records.dashboard import Exploration
from intently.records.events import Result
from intently.records.replies import GoalReport
from intently.records.sources import IMAGES, SearchOptions
from intently.service.installation import Installation
from intently.service.query_history import QueryHistory
from intently.settings import GoalMethod
from intently.store.transaction import Transaction
from intently.text.queries import query_key
from intently.text.snippets import QueryMatcher

SEARCHES_EXPLORED, PATTERNS_SHOWN, LONGEST_PATTERN = 500, 8, 40


def report_goals(
    home: Installation, query: str, context: str | None, method: GoalMethod
) -> GoalReport:
    with home.database.reading() as tx:
        history = QueryHistory.of(home, tx, query_key(query, context))
        options = SearchOptions(images=context == IMAGES)
        results = latest_list(home, tx, history) or home.sources.gather(query, options).results
        return _report(tx, history, query, results, method)


def explore(home: Installation, query: str, context: str) -> Exploration:
    """From the latest searches only, as a server runs it."""
    with home.database.reading() as tx:
        history = QueryHistory.of(home, tx, query_key(query, context), SEARCHES_EXPLORED)
        results = latest_list(home, tx, history)
        report = _report(tx, history, query, results, home.settings.goal_method)
        cap_by_k = report.cap_by_k
        if history.has_crowd() and not cap_by_k:
            _, cap_by_k = history.goals(tx, "pseudo-documents")
    texts = {result.id: f"{result.title} {result.snippet} {result.url}" for result in results}
    terms = [
        {word: _holding(word, [texts[key] for key in goal.results]) for word in goal.keywords}
        for goal in report.goals
    ]
    vectors = ("".join(map(str, session.vector())).rstrip("0") for session in history.clicked)
    patterns = Counter(vector[:LONGEST_PATTERN] for vector in vectors).most_common(PATTERNS_SHOWN)
    return Exploration(report, context, cap_by_k, terms, patterns)


def _holding(word: str, texts: list[str]) -> int:
    matcher = QueryMatcher(word)
    return sum(any(matcher.matches(text)) for text in texts)


def latest_list(home: Installation, tx: Transaction, history: QueryHistory) -> list[Result]:
    """Where the log has no lists, the results that were clicked."""
    last = next((e.search for e in reversed(history.episodes) if e.search.results), None)
    if last and last.partial:
        return history.latest_texts(tx, candidates(usable_sessions(history.clicked)))
    return home.catalogue.complete(tx, last.results if last else [])


def _report(
    tx: Transaction, history: QueryHistory, query: str, results: list[Result], method: GoalMethod
) -> GoalReport:
    learned, cap_by_k = history.goals(tx, method) if history.has_crowd() else ([], {})
    goals = find_goals(query, results, learned, method)
    kind = entropy = scores = None
    if counts := history.counts():
        kind, entropy = counts.kind, counts.click_entropy
        group_of = {result: n for n, goal in enumerate(goals) for result in goal.results}
        scores = score_grouping(usable_sessions(history.clicked), group_of)
    searches, sessions = len(history.episodes), len(history.clicked)
    return GoalReport(query, searches, sessions, kind, entropy, goals, scores, cap_by_k)
