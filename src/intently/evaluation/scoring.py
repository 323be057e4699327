"""The measures of one replayed search."""

from collections.abc import Collection, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from intently.behaviour.episodes import Episode
from intently.behaviour.feedback import FeedbackSession
from intently.evaluation.ranks import best_rank_score, overlap, rank_score
from intently.goals.cap import average_precision, score_grouping
from intently.ranking.training import ndcg
from intently.records.evaluations import Measure
from intently.records.replies import Goal, RankReply

RANDOM_SPLITS = 3
NO_ONE = "search:"  # begins the `person` of a search with no user or session


class Scored(NamedTuple):
    person: str
    in_own_order: bool
    click_entropy: float | None
    best_score: float
    measures: list[dict[Measure, float]]  # the engine, click rate, Intently
    caps: tuple[float, float, float] | None  # no grouping, a random split, Intently


def measures_of(
    order: Sequence[str], engines: Sequence[str], clicked: Collection[str]
) -> dict[Measure, float]:
    """`order` rearranges `engines`, and has at least one of `clicked`."""
    hits = [int(result in clicked) for result in order]
    ranks = [rank for rank, hit in enumerate(hits, 1) if hit]
    before = fmean(rank for rank, result in enumerate(engines, 1) if result in clicked)
    return {
        "ndcg": ndcg(np.array(hits, float)),
        "mrr": 1 / ranks[0],
        "map": average_precision(hits),
        "rank_scoring": 100 * rank_score(ranks) / best_rank_score(len(ranks)),
        "average_rank": fmean(ranks),
        "rank_distance": before - fmean(ranks),
        "overlap": overlap(order, engines),
    }


def listed_ids(episode: Episode) -> list[str]:
    return list(dict.fromkeys(result.id for result in episode.search.results))


def score(episode: Episode, by_click_rate: list[str], reply: RankReply) -> Scored:
    search, engines, clicked = episode.search, listed_ids(episode), set(episode.clicks())
    # Results from a site that the person blocked are not in the reply, and count as last.
    ours = list(dict.fromkeys([*(result.id for result in reply.results), *engines]))
    return Scored(
        episode.person() or NO_ONE + search.id,
        search.order not in (None, engines),
        reply.click_entropy,
        best_rank_score(len(clicked)),
        [measures_of(order, engines, clicked) for order in (engines, by_click_rate, ours)],
        _caps(FeedbackSession(engines, list(clicked)), reply.goals, Random(search.id)),
    )


def _caps(
    session: FeedbackSession, goals: Sequence[Goal], rng: Random
) -> tuple[float, float, float] | None:
    """All three keep the engine's order, so that only the grouping differs."""
    if len(goals) < 2:
        return None
    group_of = {result: n for n, goal in enumerate(goals) for result in goal.results}

    def cap(groups: Sequence[int]) -> float:
        return score_grouping([session], dict(zip(session.shown, groups, strict=True))).cap

    ours = [group_of.get(result, -1) for result in session.shown]
    by_chance = fmean(cap(rng.sample(ours, len(ours))) for _ in range(RANDOM_SPLITS))
    return cap([0] * len(ours)), by_chance, cap(ours)
