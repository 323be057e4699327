"""The crowd signal: clicks against the clicks that position alone explains."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from intently.records.events import QueryKind
from intently.records.models import ClickTally
from intently.text.arrays import Floats, totals

PRIOR_CLICKS = 3.0


class Crowd:
    """What other people did with one query."""

    def __init__(
        self,
        tally: ClickTally | None = None,
        usual_rates: Floats | None = None,
        kind: QueryKind | None = None,
        click_entropy: float | None = None,
    ) -> None:
        self.kind, self.click_entropy = kind, click_entropy
        self._row = {result: n for n, result in enumerate(tally.results if tally else ())}
        self._counts = np.zeros((2, len(self._row) + 1))  # the last column is for unknown results
        if tally and usual_rates is not None:
            expected = totals(np.array(tally.viewed), usual_rates[tally.positions] * tally.views)
            self._counts[:, :-1] = tally.clicks, expected
        self.total_clicks = float(self._counts[0].sum())

    def counts(self, ids: Sequence[str]) -> Floats:
        """Two rows: each result's clicks, and the clicks expected at the positions where it stood."""
        if not self._row:
            return np.zeros((2, len(ids)))
        return self._counts[:, list(map(self._row.get, ids, repeat(-1)))]


def log_ratios(counts: Floats, liking: Floats | float = 0.0) -> Floats:
    """`liking` is the log ratio to assume where there are few views."""
    clicks, expected = counts
    return np.asarray(np.log((clicks + PRIOR_CLICKS) / (expected + PRIOR_CLICKS / np.exp(liking))))
