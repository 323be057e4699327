"""Means over replayed searches. One person's searches are alike, so people are the sample."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from intently.evaluation.scoring import Scored
from intently.evaluation.statistics import mean_of
from intently.records.evaluations import Comparison, Figure, Gain, GoalScores, Measure, Slice

ENTROPY_BANDS = ("under 1 bit", "1 to 2 bits", "2 to 3 bits", "3 bits or more")
UNKNOWN_ENTROPY = "not yet known"


def mean_by_person(values: ArrayLike, people: Sequence[str], weights: ArrayLike) -> Gain:
    """The weighted mean. Its error is the jackknife's, leaving out one person at a time."""
    numbers = np.unique(np.array(people, object), return_inverse=True)[1]
    sums = np.bincount(numbers, np.multiply(values, weights))
    sizes = np.bincount(numbers, np.asarray(weights, float))
    value = float(sums.sum() / sizes.sum())
    if len(sums) < 2:
        return Gain(value)
    without = (sums.sum() - sums) / (sizes.sum() - sizes)
    mean = mean_of((value + (len(sums) - 1) * (without.mean() - without)).tolist())
    return Gain(value, mean.low, mean.high, mean.p) if mean else Gain(value)


def _side_by_side(
    rows: Sequence[Scored], triples: ArrayLike, weights: ArrayLike
) -> tuple[Figure, Figure, Figure, Gain, Gain]:
    people, (first, second, ours) = [row.person for row in rows], np.transpose(triples)

    def figure(values: ArrayLike) -> Figure:
        mean = mean_by_person(values, people, weights)
        return Figure(mean.value, mean.low, mean.high)

    over_first, over_second = (mean_by_person(ours - v, people, weights) for v in (first, second))
    return figure(first), figure(second), figure(ours), over_first, over_second


def compare(rows: Sequence[Scored], measure: Measure) -> Comparison:
    # Rank scoring is a ratio of sums, so a search with more clicks weighs more.
    weights = [row.best_score if measure == "rank_scoring" else 1 for row in rows]
    triples = [[measures[measure] for measures in row.measures] for row in rows]
    return Comparison(*_side_by_side(rows, triples, weights))


def slice_of(rows: Sequence[Scored]) -> Slice | None:
    if not rows:
        return None
    gains = [row.measures[-1]["ndcg"] - row.measures[0]["ndcg"] for row in rows]
    better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    return Slice(len(rows), len({row.person for row in rows}), better, worse, compare(rows, "ndcg"))


def by_click_entropy(rows: Sequence[Scored]) -> dict[str, Slice]:
    bands: dict[str, list[Scored]] = {band: [] for band in (*ENTROPY_BANDS, UNKNOWN_ENTROPY)}
    for row in rows:
        bits, last = row.click_entropy, len(ENTROPY_BANDS) - 1
        bands[UNKNOWN_ENTROPY if bits is None else ENTROPY_BANDS[min(int(bits), last)]].append(row)
    return {band: found for band, some in bands.items() if (found := slice_of(some))}


def goal_scores(rows: Sequence[Scored]) -> GoalScores | None:
    grouped, caps = [row for row in rows if row.caps], [row.caps for row in rows if row.caps]
    return GoalScores(len(caps), *_side_by_side(grouped, caps, [1] * len(caps))) if caps else None
