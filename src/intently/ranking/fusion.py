"""From signals to a score, as a sum of what each family of signals adds. Scores are log-odds."""

import numpy as np

from intently.ranking.forest import Trees
from intently.ranking.signals import FAMILIES, FAMILY_OF, SIGNALS, Signal
from intently.records.models import LearnedRanker
from intently.text.arrays import Floats, membership

# Weighted CombSUM. In logs, so a weight of 1 on a signal of 0.7 is worth halving the rank.
FIXED_WEIGHTS = {
    Signal.ENGINE: 1.0,
    Signal.CROWD: 1.0,
    Signal.SKIPPED: -0.05,
    Signal.LONG_TERMS: 8.0,
    Signal.LONG_TOPICS: 3.0,
    Signal.SHORT_TERMS: 5.5,
    Signal.SHORT_TOPICS: 2.0,
    Signal.GOAL: 3.0,
}


def fixed_weights() -> Floats:
    weights = np.zeros(SIGNALS)
    weights[list(FIXED_WEIGHTS)] = list(FIXED_WEIGHTS.values())
    return weights


class Fusion:
    """The fixed weights, or a learned ranker's weights and trees."""

    def __init__(self, learned: LearnedRanker | None = None) -> None:
        weights = np.array(learned.weights) if learned else fixed_weights()
        self._by_family = (membership(FAMILY_OF, len(FAMILIES)).T * weights).astype(np.float32)
        self._trees = Trees(learned.forest) if learned else None
        self.calibration = learned.calibration if learned else (1.0, 0.0)

    def credits(self, values: Floats) -> Floats:
        credits = self._by_family @ values
        if self._trees:
            credits += self._trees.credits(values)
            # Trees pass through splits on signals that are silent for this list. Those explain nothing.
            silent = ~np.logical_or.reduceat(values.any(axis=1), list(FAMILIES.values()))
            silent[0] = False
            credits[0] += credits[silent].sum(axis=0)
            credits[silent] = 0
        return credits
