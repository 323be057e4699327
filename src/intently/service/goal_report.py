"""One query's goals, worked out afresh from the log, with how well they serve its sessions."""

from intently.goals.cap import score_grouping
from intently.goals.grouping import find_goals
from intently.goals.learning import candidates, usable_sessions
from intently.records.replies import GoalReport
from intently.records.sources import IMAGES, SearchOptions
from intently.service.installation import Installation
from intently.service.query_history import QueryHistory
from intently.settings import GoalMethod
from intently.text.queries import query_key


def report_goals(
    home: Installation, query: str, context: str | None, method: GoalMethod
) -> GoalReport:
    with home.database.reading() as tx:
        history = QueryHistory.of(home, tx, query_key(query, context))
        learned, cap_by_k = history.goals(tx, method) if history.has_crowd() else ([], {})
        last = next((e.search for e in reversed(history.episodes) if e.search.results), None)
        if last and last.partial:
            results = history.latest_texts(tx, candidates(usable_sessions(history.clicked)))
        else:
            results = home.catalogue.complete(tx, last.results if last else [])
    results = results or home.sources.gather(query, SearchOptions(images=context == IMAGES)).results
    goals = find_goals(query, results, learned, method)
    kind = entropy = scores = None
    if counts := history.counts():
        kind, entropy = counts.kind, counts.click_entropy
        group_of = {result: n for n, goal in enumerate(goals) for result in goal.results}
        scores = score_grouping(usable_sessions(history.clicked), group_of)
    searches, sessions = len(history.episodes), len(history.clicked)
    return GoalReport(query, searches, sessions, kind, entropy, goals, scores, cap_by_k)
