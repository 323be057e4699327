"""Intervals that may be looked at any number of times: confidence sequences by betting.

A gambler who bets against the true mean of values in [0, 1] has at most one chance in 20 of ever
holding 20 times their stake (Ville's inequality), so a mean against which they do is ruled out.
See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting" (2024).
The stake is spread over constant bets, so the order of the values does not matter.
"""

from collections.abc import Sequence
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from intently.records.experiments import Effect

ERROR_RATE = 0.05
_RULED_OUT = log(1 / ERROR_RATE)
_BETS = 0.9 / 3.0 ** np.arange(6)[:, None, None]  # shares of the capital

_Array = NDArray[np.float64]


def _log_wealth(values: Sequence[float]) -> tuple[_Array, _Array]:
    """Candidate means, close together around the sample's, and what betting against each has won."""
    distinct, counts = np.unique(values, return_counts=True)
    centre, reach = float(np.mean(values)), 3 / sqrt(len(values))
    means = np.linspace(max(centre - reach, 1e-9), min(centre + reach, 1 - 1e-9), 201)
    odds = (distinct / means[:, None], (1 - distinct) / (1 - means[:, None]))
    won = [np.log1p(_BETS * (paid - 1)) @ counts for paid in odds]
    purses = np.vstack([*won, np.zeros(len(means))])  # one is never bet
    return means, np.logaddexp.reduce(purses) - log(len(purses))


def _neighbours(means: _Array) -> tuple[_Array, _Array]:
    """The candidates below and above each, so that an interval is rounded outwards."""
    return np.append(0, means[:-1]), np.append(means[1:], 1)


def running_mean(values: Sequence[float]) -> Effect:
    means, wealth = _log_wealth(values)
    (below, above), possible = _neighbours(means), wealth < _RULED_OUT
    return Effect(float(np.mean(values)), float(below[possible][0]), float(above[possible][-1]))


def running_difference(first: Sequence[float], second: Sequence[float]) -> Effect:
    """Each value falls in one sample, so the product of the two wealths is a fair game too."""
    (means, wealth), (others, other_wealth) = _log_wealth(first), _log_wealth(second)
    one, other = np.nonzero(wealth[:, None] + other_wealth < _RULED_OUT)
    (below, above), (other_below, other_above) = _neighbours(means), _neighbours(others)
    return Effect(
        float(np.mean(first) - np.mean(second)),
        float((below[one] - other_above[other]).min()),
        float((above[one] - other_below[other]).max()),
    )
