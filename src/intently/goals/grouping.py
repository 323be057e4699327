"""From one list of results to its labelled goals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log

import numpy as np
from msgspec import Struct

from intently.goals import mixture, pseudo_documents
from intently.goals.labels import Name, name_groups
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
SAME_LIST = 0.95


class Grouping(Struct, frozen=True):
    """A list's groups and their names, before shares are worked out."""

    described: dict[str, Description]
    group_of: dict[str, int]
    demand: Floats
    names: dict[int, Name]

    def fits(self, described: dict[str, Description]) -> bool:
        """Whether this is the same list again, in any order and but for a few that have gone.

        Its groups then stay as they were, so long as the results that they were named from are there.
        """
        if (
            len(described) < SAME_LIST * len(self.described)
            or not described.items() <= self.described.items()
        ):
            return False
        present = set(described.values())
        return all(not present.isdisjoint(name.sources) for name in self.names.values())


def find_goals(
    query: str, results: Sequence[Result], learned: Sequence[LearnedGoal], method: GoalMethod
) -> list[Goal]:
    """`results` are in the engine's order. The most wanted goal comes first."""
    described = dict(zip([result.id for result in results], describe(results), strict=True))
    grouping = group_results(query, described, learned, method)
    return goals_of(grouping, described, dict.fromkeys(described, 0.0))


def group_results(
    query: str,
    described: dict[str, Description],
    learned: Sequence[LearnedGoal],
    method: GoalMethod,
) -> Grouping:
    ids, descriptions = list(described), list(described.values())
    if not any(description.has_words for description in descriptions):
        return Grouping(described, dict.fromkeys(ids, -1), np.zeros(0), {})
    if method == "mixture":
        result_set, rows = mixture.assign(query, ids, descriptions, learned)
        of_learned, groups = rows[: len(learned)], rows[len(learned) :]
    else:
        result_set = ResultSet(query, descriptions)
        of_learned, groups = np.arange(len(learned)), pseudo_documents.assign(result_set, learned)
    count = max(groups.max(), of_learned.max(initial=0)) + 1
    demand = totals(of_learned, [goal.demand for goal in learned], count)
    chosen, names = _choose(groups, demand), {}
    if len(chosen) > 1:
        place = np.full(count + 1, -1)
        place[chosen] = np.arange(len(chosen))
        named = zip(
            chosen.tolist(), name_groups(result_set, place[groups], len(chosen)), strict=True
        )
        names = {group: name for group, name in named if name}
    return Grouping(described, dict(zip(ids, groups.tolist(), strict=True)), demand, names)


def goals_of(
    grouping: Grouping, described: dict[str, Description], leanings: Mapping[str, float]
) -> list[Goal]:
    """For the list that the grouping was made from, or one that it `fits`.

    `leanings` has the results in one person's order, each with how much more than others they want it,
    in log-odds. Their likely goal comes first.
    """
    if len(grouping.names) < 2:
        return []
    group_of = grouping.group_of
    members: defaultdict[int, list[str]] = defaultdict(list)
    for result in leanings:
        members[group_of[result]].append(result)
    groups = np.fromiter(map(group_of.__getitem__, described), np.intp, len(described))
    weights = _weights(groups, grouping.demand).tolist()
    total, present = sum(map(weights.__getitem__, grouping.names)), set(described.values())
    goals = [
        Goal(
            name.label,
            [word for word, source in name.keywords.items() if source in present],
            round(weights[group] / total, 4),
            name.refined_query,
            members[group],
        )
        for group, name in grouping.names.items()
    ]

    def likelihood(goal: Goal) -> tuple[float, float]:
        best = sorted(map(leanings.__getitem__, goal.results))[-2:]
        return log(goal.share + 0.01) + sum(best) / len(best), goal.share

    return sorted(goals, key=likelihood, reverse=True)


def _weights(groups: Ints, demand: Floats) -> Floats:
    """How much each group is wanted."""
    rows = (groups >= 0).nonzero()[0]
    prominence = 1 / np.sqrt(rows + 5)
    return demand + TEXT_VOTES * totals(groups[rows], prominence / prominence.sum(), len(demand))


def _choose(groups: Ints, demand: Floats) -> Ints:
    """The groups worth showing, most wanted first."""
    sizes = np.bincount(groups[groups >= 0], minlength=len(demand))
    wanted = (sizes > 0) & (demand > CLEAR_DEMAND * (demand.sum() + TEXT_VOTES))
    # One large group with a stray pair or two beside it is one meaning.
    meanings = wanted | (sizes >= (2 if len(groups) < SHORT_LIST else 3))
    eligible = np.flatnonzero(((sizes > 1) | wanted) & (meanings.sum() > 1))
    return eligible[np.argsort(-_weights(groups, demand)[eligible], kind="stable")[:MAX_GOALS]]
