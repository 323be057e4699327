"""Which common queries are ambiguous, and which of their goals the engine's top results neglect."""

from collections.abc import Sequence

from intently.goals.grouping import find_goals
from intently.records.dashboard import AmbiguousQuery, NeglectedGoal, QueryRow
from intently.records.models import QueryModel
from intently.service.goal_report import latest_list
from intently.service.installation import Installation
from intently.service.query_history import QueryHistory
from intently.store import models
from intently.store.transaction import Transaction
from intently.text.queries import query_key

MOST_GROUPED, LATEST_SEARCHES, TOP = 30, 20, 10
CLEAR_DEMAND, CLEAR_GAP = 0.15, 0.1


def goals_in_demand(
    home: Installation, tx: Transaction, common: Sequence[QueryRow]
) -> tuple[list[AmbiguousQuery], list[NeglectedGoal]]:
    generation = models.current_generation(tx)
    ambiguous, neglected, grouped = list[AmbiguousQuery](), list[NeglectedGoal](), 0
    for row in common:
        model = models.load(tx, generation, key := query_key(row.query, row.context), QueryModel)
        if model is None or len(model.goals) < 2:
            continue
        if (grouped := grouped + 1) > MOST_GROUPED:
            break
        history = QueryHistory.of(home, tx, key, LATEST_SEARCHES)
        results = latest_list(home, tx, history)
        goals = find_goals(row.query, results, model.goals, model.method)
        wanted = [goal for goal in goals if goal.share >= CLEAR_DEMAND]
        if len(wanted) > 1:
            labels = ", ".join(f"{goal.label} {goal.share:.0%}" for goal in wanted)
            ambiguous.append(
                AmbiguousQuery(row.query, row.context, row.searches, model.click_entropy, labels)
            )
        rank = {result.id: n for n, result in enumerate(results, 1)}
        for goal in wanted if not any(e.search.partial for e in history.episodes) else ():
            ranks = [rank[key] for key in goal.results]
            served = sum(n <= TOP for n in ranks) / min(TOP, len(results))
            if goal.share - served >= CLEAR_GAP:
                about = (row.query, row.context, goal.label, row.searches)
                neglected.append(NeglectedGoal(*about, goal.share, served, min(ranks)))
    neglected.sort(key=lambda goal: (goal.share_of_top_ten - goal.demand) * goal.searches)
    return ambiguous, neglected
