"""The usual click rate of each position in a list."""

import numpy as np

from intently.records.models import ClickTally
from intently.text.arrays import Floats

POSITIONS = 100  # deeper ones count as the last
ASSUMED_RATES: Floats = 0.3 / np.arange(1, POSITIONS + 1)
ASSUMED_VIEWS = 30


def sums_by_position(tally: ClickTally) -> tuple[list[float], list[float]]:
    """The clicks and the views."""
    return tally.clicks_at, np.bincount(tally.positions, tally.views).tolist()


class PositionCounts:
    def __init__(self) -> None:
        self._clicks = ASSUMED_RATES * ASSUMED_VIEWS
        self._views = np.full(POSITIONS, float(ASSUMED_VIEWS))

    def add(self, tally: ClickTally) -> None:
        self.add_sums(*sums_by_position(tally))

    def add_sums(self, clicks: list[float], views: list[float]) -> None:
        self._clicks[: len(clicks)] += clicks
        self._views[: len(views)] += views

    def usual_rates(self) -> Floats:
        """Never rising down the list, so that without evidence the engine's order stands."""
        from scipy.optimize import isotonic_regression  # 20 MB that serving does not need

        fit = isotonic_regression(self._clicks / self._views, weights=self._views, increasing=False)
        return np.asarray(fit.x)
