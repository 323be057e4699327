"""The crowd signal: clicks against the clicks that position alone explains."""

import numpy as np

from intently.records.models import ClickTally
from intently.text.arrays import Floats

PRIOR_CLICKS = 3.0


def click_ratios(tally: ClickTally, usual_rates: Floats) -> dict[str, float]:
    expected = np.bincount(tally.viewed, usual_rates[tally.positions] * tally.views)
    ratios = (np.array(tally.clicks) + PRIOR_CLICKS) / (expected + PRIOR_CLICKS)
    return dict(zip(tally.results, ratios.tolist(), strict=True))
