"""The order of one list."""

from collections.abc import Mapping, Sequence

import numpy as np

from intently.records.replies import Ranked, Reason
from intently.text.arrays import Floats

_REPEAT = (Reason("repeat", "You opened this before for the same search"),)
_CROWD = (Reason("crowd", "Often chosen for this search"),)


def order_results(
    ids: Sequence[str],
    usual_rates: Floats,
    crowd: Mapping[str, float],
    repeats: Mapping[str, int],
) -> list[Ranked]:
    """Without evidence this is exactly the engine's order."""
    ratios = np.array([crowd.get(result, 1.0) for result in ids])
    clicks = np.array([repeats.get(result, 0) for result in ids])
    odds = usual_rates.take(np.arange(len(ids)), mode="clip") * ratios
    scores = (clicks + odds / (1 + odds)) / (clicks + 1)
    order = np.lexsort((-odds, -clicks))
    return [
        Ranked(
            ids[n],
            score,
            n + 1,
            _REPEAT if repeats.get(ids[n]) else _CROWD if place < n and ratios[n] > 1 else (),
        )
        for place, (n, score) in enumerate(
            zip(order.tolist(), np.minimum.accumulate(scores[order]).round(4).tolist(), strict=True)
        )
    ]
