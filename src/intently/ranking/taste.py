"""What people with a similar history clicked, and what a result's fields promise."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from intently.bounded_cache import BoundedCache
from intently.ranking.crowd import log_ratios
from intently.ranking.examples import Outcome
from intently.ranking.features import Categories, Features, Traits, traits_of
from intently.ranking.listing import Listing
from intently.records.models import TasteModel
from intently.text.arrays import Floats, from_rows
from intently.text.describe import CACHED_TEXTS

HALF_SURE_CLICKS = 12.0


class Judgment(Struct, frozen=True):
    """What one or more lists showed of a person's taste."""

    direction: Floats
    categories: bytes
    clicks: float

    @property
    def scale(self) -> float:
        """Turns the sums into means, which stay small while there are few clicks."""
        return 1 / (self.clicks + HALF_SURE_CLICKS)


class Appeal(Struct, frozen=True):
    """A list under a taste model."""

    places: Floats  # in each numeric field
    categories: Categories
    liking: Floats  # the crowd's log ratio that text and fields alone predict
    popularity: Floats  # the same, corrected by the clicks
    directions: Floats


def bounded_liking(predicted: Floats) -> Floats:
    return np.asarray(predicted.clip(-3, 3))


def surprises(clicked: Floats, position_rates: Floats, popularity: Floats) -> Floats:
    """Each result's click, less its share of the clicks that anyone would have made."""
    expected = position_rates * np.exp(popularity)
    return np.asarray(clicked - expected * (clicked.sum() / expected.sum()))


class Taste:
    def __init__(self, model: TasteModel) -> None:
        self.scales = dict(zip(model.numeric_fields, model.quantiles, strict=True))
        self._offset, self._popularity = model.liking_offset, np.array(model.popularity)
        self._weights = np.frombuffer(model.weights, "<f4").reshape(-1, 1 + len(model.popularity))
        self._mapped: BoundedCache[tuple[Traits, bytes], bytes] = BoundedCache(CACHED_TEXTS)

    def appeal(self, listing: Listing) -> Appeal:
        traits = traits_of(listing.results)
        keys = [
            (own, reading.vector) for own, reading in zip(traits, listing.readings, strict=True)
        ]
        rows = from_rows(self._mapped.fill(keys, self._map))
        mapped, places = rows[:, : self._weights.shape[1]], rows[:, self._weights.shape[1] :]
        liking = bounded_liking(mapped[:, 0] + self._offset)
        popularity = log_ratios(listing.counts, liking)
        directions = mapped[:, 1:] + np.outer(popularity, self._popularity)
        directions -= directions.mean(axis=0)
        return Appeal(places, Categories(traits), liking, popularity, directions)

    def _map(self, keys: list[tuple[Traits, bytes]]) -> Iterable[bytes]:
        traits, vectors = zip(*keys, strict=True)
        features = Features(traits, from_rows(vectors), self.scales)
        rows = np.hstack([features.times(self._weights), features.places], dtype=np.float32)
        return (row.tobytes() for row in rows)


def judge(appeal: Appeal, outcome: Outcome, usual_rates: Floats) -> Judgment:
    rows, surprise = outcome.rows, np.zeros(len(appeal.popularity), np.float32)
    surprise[rows] = surprises(
        outcome.clicked, outcome.rates_on_screen(usual_rates), appeal.popularity[rows]
    )
    categories = appeal.categories.weighted(surprise)
    return Judgment(surprise @ appeal.directions, categories, float(outcome.clicked.sum()))


def combined(judgments: Iterable[Judgment]) -> Judgment | None:
    some = list(judgments)
    if not some:
        return None
    return Judgment(
        np.sum([judgment.direction for judgment in some], axis=0),
        b"".join([judgment.categories for judgment in some]),
        sum(judgment.clicks for judgment in some),
    )
