"""Where the opened results stood, by the measures of van Velsen, König and Paramythis."""

from collections.abc import Iterable, Sequence

HALF_LIFE, TOP = 4, 12


def rank_score(ranks: Iterable[int]) -> float:
    """Divide a sum of these by that of `best_rank_score`, for the rank scoring. Ranks start at 1."""
    return sum(0.5 ** ((rank - 1) / HALF_LIFE) for rank in ranks)


def best_rank_score(clicks: int) -> float:
    return rank_score(range(1, clicks + 1))


def overlap(order: Sequence[str], engines: Sequence[str]) -> float:
    """The share of the top twelve that the engine also had there."""
    top = set(order[:TOP])
    return len(top.intersection(engines[:TOP])) / len(top)
