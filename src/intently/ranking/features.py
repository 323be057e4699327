"""A result's vector and fields as one sparse row of numbers. No field has to be declared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import isfinite, sqrt
from zlib import crc32

import msgspec
import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from intently.bounded_cache import BoundedCache
from intently.records.events import Fields, Result
from intently.text.arrays import Floats, totals

CATEGORY_SLOTS = 4096
MOST_NUMERIC_FIELDS, MOST_VALUES, LONGEST_CATEGORY = 16, 50, 80
LEVELS = 3  # low, middle and high
LEVEL_WEIGHT = 0.6


class _Traits(Struct, frozen=True, gc=False):
    numbers: dict[str, float]
    slots: list[int]
    weights: list[float]


_TRAITS: BoundedCache[bytes, _Traits] = BoundedCache(10_000)
_NONE = _Traits({}, [], [])


def _traits(fields: Fields | None) -> _Traits:
    if not fields:
        return _NONE
    key = msgspec.msgpack.encode(fields)
    return _TRAITS.get(key) or _TRAITS.keep(key, _read(fields))


def _read(fields: Fields) -> _Traits:
    traits = _Traits({}, [], [])
    for name, value in fields.items():
        if isinstance(value, int | float) and not isinstance(value, bool):
            if isfinite(value):
                traits.numbers[name] = value
            continue
        texts = [
            str(one) for one in (value if isinstance(value, list) else [value]) if one is not None
        ]
        texts = [text for text in texts if len(text) <= LONGEST_CATEGORY][:MOST_VALUES]
        for code in (crc32(f"{name}\n{text.casefold()}".encode()) for text in texts):
            traits.slots.append(code % CATEGORY_SLOTS)
            traits.weights.append((1 if code >> 31 else -1) / sqrt(len(texts)))
    return traits


def numeric_scales(results: Iterable[Result]) -> dict[str, list[float]]:
    """The commonest numeric fields, each with its quantiles."""
    values = defaultdict(list)
    for result in results:
        for name, number in _traits(result.fields).numbers.items():
            values[name].append(number)
    common = Counter(
        {name: len(seen) for name, seen in sorted(values.items()) if min(seen) < max(seen)}
    )
    steps = np.linspace(0, 1, 33)
    return {
        name: np.quantile(values[name], steps, method="nearest").astype(float).tolist()
        for name, _ in common.most_common(MOST_NUMERIC_FIELDS)
    }


class Features:
    def __init__(
        self, results: Sequence[Result], vectors: Floats, scales: dict[str, list[float]]
    ) -> None:
        traits = [_traits(result.fields) for result in results]
        # Each number as its place among the catalogue's, from 0 to 1. A missing one is in the middle.
        self.places = np.full((len(traits), len(scales)), 0.5)
        for column, (name, quantiles) in enumerate(scales.items()):
            numbers = np.array([t.numbers.get(name, np.nan) for t in traits], float)
            places = np.interp(numbers, quantiles, np.linspace(0, 1, len(quantiles)))
            self.places[:, column] = np.nan_to_num(places, nan=0.5)
        levels = np.maximum(
            1 - np.abs(self.places[..., None] * (LEVELS - 1) - np.arange(LEVELS)), 0
        )
        self.dense = np.hstack(
            [vectors, LEVEL_WEIGHT * levels.reshape(len(traits), -1)], dtype=np.float32
        )
        self.categories = csr_array(
            (
                np.array([weight for t in traits for weight in t.weights], np.float32),
                np.array([slot for t in traits for slot in t.slots], np.int32),
                np.cumsum([0, *(len(t.slots) for t in traits)], dtype=np.int32),
            ),
            shape=(len(traits), CATEGORY_SLOTS),
        )

    def times(self, weights: Floats) -> Floats:
        """`weights` has a row for each dense feature, then for each category slot."""
        split = self.dense.shape[1]
        return np.asarray(self.dense @ weights[:split] + self.categories @ weights[split:])

    def categories_weighted(self, by_result: Floats) -> Floats:
        slots = self.categories
        return totals(
            slots.indices, slots.data * by_result.repeat(np.diff(slots.indptr)), CATEGORY_SLOTS
        )

    def transposed_times(self, by_result: Floats) -> Floats:
        return np.concatenate([self.dense.T @ by_result, self.categories.T @ by_result])
