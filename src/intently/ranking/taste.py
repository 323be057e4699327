"""What people with a similar history clicked, and what a result's fields promise."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from intently.ranking.crowd import log_ratios
from intently.ranking.examples import Outcome
from intently.ranking.features import Features
from intently.ranking.listing import Listing
from intently.records.models import TasteModel
from intently.text.arrays import Floats

HALF_SURE_CLICKS = 12.0


class Judgment(Struct, frozen=True):
    """What one or more lists showed of a person's taste."""

    direction: Floats
    categories: Floats
    clicks: float


class Appeal(Struct, frozen=True):
    """A list under a taste model."""

    features: Features
    liking: Floats  # the crowd's log ratio that text and fields alone predict
    popularity: Floats  # the same, corrected by the clicks
    directions: Floats


def surprises(clicked: Floats, position_rates: Floats, popularity: Floats) -> Floats:
    """Each result's click, less its share of the clicks that anyone would have made."""
    expected = position_rates * np.exp(popularity)
    return np.asarray(clicked - expected * (clicked.sum() / expected.sum()))


class Taste:
    def __init__(self, model: TasteModel) -> None:
        self.scales = dict(zip(model.numeric_fields, model.quantiles, strict=True))
        self._offset, self._popularity = model.liking_offset, np.array(model.popularity)
        self._weights = np.frombuffer(model.weights, "<f4").reshape(-1, 1 + len(model.popularity))

    def appeal(self, listing: Listing) -> Appeal:
        features = Features(listing.results, listing.vectors, self.scales)
        mapped = features.times(self._weights)
        liking = np.clip(mapped[:, 0] + self._offset, -3, 3)
        popularity = log_ratios(listing.counts, liking)
        directions = mapped[:, 1:] + np.outer(popularity, self._popularity)
        return Appeal(features, liking, popularity, directions - directions.mean(axis=0))


def judge(appeal: Appeal, outcome: Outcome, usual_rates: Floats) -> Judgment:
    rows, surprise = outcome.rows, np.zeros(len(appeal.popularity), np.float32)
    surprise[rows] = surprises(
        outcome.clicked, outcome.rates_on_screen(usual_rates), appeal.popularity[rows]
    )
    categories = appeal.features.categories_weighted(surprise)
    return Judgment(surprise @ appeal.directions, categories, float(outcome.clicked.sum()))


def combined(judgments: Iterable[Judgment]) -> Judgment | None:
    some = list(judgments)
    if not some:
        return None
    clicks = sum(judgment.clicks for judgment in some)
    direction = np.sum([judgment.direction for judgment in some], axis=0)
    categories = np.sum([judgment.categories for judgment in some], axis=0)
    return Judgment(
        direction / (clicks + HALF_SURE_CLICKS), categories / (clicks + HALF_SURE_CLICKS), clicks
    )
