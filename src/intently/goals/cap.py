"""AP, VAP, Risk and CAP: how well a grouping serves a feedback session (after Lu et al. 2013)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import comb
from statistics import fmean

from intently.behaviour.feedback import FeedbackSession
from intently.records.replies import GroupingScores

RISK_EXPONENT = 0.7


def average_precision(clicks: Sequence[int]) -> float:
    ranks = [rank for rank, clicked in enumerate(clicks, 1) if clicked]
    return fmean(n / rank for n, rank in enumerate(ranks, 1)) if ranks else 0.0


def voted_average_precision(clicks: Sequence[int], groups: Sequence[Hashable]) -> float:
    """The AP within the group that has most of the clicks; on a tie, the higher."""
    within = defaultdict(list)
    for clicked, group in zip(clicks, groups, strict=True):
        within[group].append(clicked)
    return max((sum(vector), average_precision(vector)) for vector in within.values())[1]


def risk(clicks: Sequence[int], groups: Sequence[Hashable]) -> float:
    """The share of click pairs that lie in different groups."""
    sizes = Counter(group for clicked, group in zip(clicks, groups, strict=True) if clicked)
    pairs = comb(sizes.total(), 2)
    return 1 - sum(comb(size, 2) for size in sizes.values()) / pairs if pairs else 0.0


def score_grouping(
    sessions: Sequence[FeedbackSession], group_of: Mapping[str, int]
) -> GroupingScores:
    """Over sessions with a click. Results in no group count as one group, as under "Other"."""
    rows = []
    for session in sessions:
        groups = [group_of.get(result, -1) for result in session.examined()]
        clicks = session.vector()[: len(groups)]
        vap, split = voted_average_precision(clicks, groups), risk(clicks, groups)
        rows.append((average_precision(clicks), vap, split, vap * (1 - split) ** RISK_EXPONENT))
    return GroupingScores(*map(fmean, zip(*rows, strict=True)))
