"""From one list of results to its labelled goals."""

from collections.abc import Sequence
from heapq import nlargest
from math import log

import numpy as np

from intently.goals import mixture, pseudo_documents
from intently.goals.labels import name_groups
from intently.records.events import Result
from intently.records.models import LearnedGoal
from intently.records.replies import Goal
from intently.settings import GoalMethod
from intently.text.arrays import Floats, Ints, totals
from intently.text.describe import Description, describe
from intently.text.result_set import ResultSet

MAX_GOALS = 10
TEXT_VOTES = 3.0  # the list itself counts as this many people, until real ones outvote it
CLEAR_DEMAND = 0.1  # with this share, even a single result is a goal
SHORT_LIST = 15


def find_goals(
    query: str,
    results: Sequence[Result],
    learned: Sequence[LearnedGoal],
    method: GoalMethod,
    descriptions: Sequence[Description] = (),
) -> list[Goal]:
    """`results` are in the engine's order. The most wanted goal comes first."""
    by_id = dict(
        zip([result.id for result in results], descriptions or describe(results), strict=True)
    )
    ids, descriptions = list(by_id), list(by_id.values())
    if not any(result.title or result.snippet for result in results):
        return []
    if method == "mixture":
        result_set, rows = mixture.assign(query, ids, descriptions, learned)
        of_learned, groups = rows[: len(learned)], rows[len(learned) :]
    else:
        result_set = ResultSet(query, descriptions)
        of_learned, groups = np.arange(len(learned)), pseudo_documents.assign(result_set, learned)
    count = max(groups.max(), of_learned.max(initial=0)) + 1
    demand = totals(of_learned, [goal.demand for goal in learned], count)
    chosen, weights = _choose(groups, demand)
    if len(chosen) < 2:
        return []

    place = np.full(count + 1, -1)
    place[chosen] = np.arange(len(chosen))
    placed = place[groups]
    names = name_groups(result_set, placed, len(chosen))
    members: list[list[str]] = [[] for _ in range(len(chosen) + 1)]
    for result, n in zip(ids, placed.tolist(), strict=True):
        members[n].append(result)
    named = [(n, name) for n, name in enumerate(names) if name]
    total = sum(weights[n] for n, _ in named)
    goals = [
        Goal(
            label=name.label,
            keywords=name.keywords,
            share=round(weights[n] / total, 4),
            query=name.refined_query,
            results=members[n],
        )
        for n, name in named
    ]
    return goals if len(goals) > 1 else []


def for_one_person(
    goals: list[Goal], order: Sequence[str], leanings: Sequence[float]
) -> list[Goal]:
    """Their likely goal first, and each goal's results in their order. `leanings` are in log-odds."""
    place = {result: n for n, result in enumerate(order)}

    def likelihood(goal: Goal) -> float:
        best = nlargest(2, (leanings[place[result]] for result in goal.results))
        return log(goal.share + 0.01) + sum(best) / len(best)

    for goal in goals:
        goal.results.sort(key=place.__getitem__)
    return sorted(goals, key=likelihood, reverse=True) if any(leanings) else goals


def _choose(groups: Ints, demand: Floats) -> tuple[Ints, list[float]]:
    """The groups worth showing, most wanted first, and how much each is wanted."""
    rows = np.flatnonzero(groups >= 0)
    prominence = 1 / np.sqrt(rows + 5)
    sizes = np.bincount(groups[rows], minlength=len(demand))
    weights = demand + TEXT_VOTES * np.bincount(
        groups[rows], prominence / prominence.sum(), len(demand)
    )
    wanted = (sizes > 0) & (demand > CLEAR_DEMAND * (demand.sum() + TEXT_VOTES))
    # One large group with a stray pair or two beside it is one meaning.
    meanings = wanted | (sizes >= (2 if len(groups) < SHORT_LIST else 3))
    eligible = np.flatnonzero(((sizes > 1) | wanted) & (meanings.sum() > 1))
    chosen = eligible[np.argsort(-weights[eligible], kind="stable")[:MAX_GOALS]]
    return chosen, weights[chosen].tolist()
