"""Grades from clicks, corrected for the positions at which results stood."""

import numpy as np

from intently.ranking.crowd import Crowd, log_ratios
from intently.records.models import ClickTally
from intently.text.arrays import Floats, totals

LEAST_VIEWERS = 5
LEAST_CLICKS = 3  # made or expected
GRADE_FROM = (0.5, 1.0, 1.5)  # clicks against expected clicks, for grades 1, 2 and 3
POSITIONS_SHARE = 2 / 3


def attention_rates(usual_rates: Floats) -> Floats:
    """The click rate of an average result at each position.

    Some of the fall down a list is the engine being right. To take all of it out would grade a
    good engine's first result like its last.
    """
    rates = usual_rates**POSITIONS_SHARE
    return np.asarray(rates * usual_rates[:10].sum() / rates[:10].sum())


def grades(tally: ClickTally, rates: Floats) -> dict[str, int]:
    """Best first. A result with too little evidence has none."""
    counts = Crowd(tally, rates).counts(tally.results)
    viewers = totals(np.array(tally.viewed), np.array(tally.views)).round(2)
    known = (viewers >= LEAST_VIEWERS) & (counts.max(axis=0) >= LEAST_CLICKS)
    ratios = np.exp(log_ratios(counts))
    graded = np.digitize(ratios, GRADE_FROM)
    return {
        tally.results[n]: int(graded[n]) for n in np.argsort(-ratios, kind="stable") if known[n]
    }
