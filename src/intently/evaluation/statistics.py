"""How sure a mean is."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from intently.records.measures import Mean


def mean_from_sums(count: int, total: float, squares: float) -> Mean | None:
    """With Student's 95% interval, and his test against 0. None with fewer than two values."""
    if count < 2:
        return None
    mean = total / count
    error = sqrt(max(squares - total * mean, 0) / (count - 1) / count)
    reach = float(stdtrit(count - 1, 0.975)) * error
    p = float(2 * stdtr(count - 1, -abs(mean) / error)) if error else float(mean == 0)
    return Mean(mean, mean - reach, mean + reach, p, count)


def mean_of(values: Sequence[float]) -> Mean | None:
    """Of differences within pairs, it is the paired t-test."""
    array = np.asarray(values, float)
    return mean_from_sums(len(array), float(array.sum()), float(array @ array))
