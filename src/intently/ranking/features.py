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
from intently.text.describe import stacked

CATEGORY_SLOTS = 4096
MOST_NUMERIC_FIELDS, MOST_VALUES, LONGEST_CATEGORY = 16, 50, 80
LEVELS = 3  # low, middle and high
LEVEL_WEIGHT = 0.6


_CATEGORY = np.dtype([("slot", "<i4"), ("weight", "<f4")])


class Traits(Struct, eq=False, gc=False):
    numbers: dict[str, float]
    categories: bytes


_TRAITS: BoundedCache[bytes, Traits] = BoundedCache(10_000)
_NONE = Traits({}, b"")
_encode = msgspec.msgpack.Encoder().encode


def traits_of(results: Iterable[Result]) -> list[Traits]:
    return [_traits(result.fields) if result.fields else _NONE for result in results]


def _traits(fields: Fields) -> Traits:
    key = _encode(fields)
    return _TRAITS.get(key) or _TRAITS.keep(key, _read(fields))


def _read(fields: Fields) -> Traits:
    numbers, categories = dict[str, float](), []
    for name, value in fields.items():
        if isinstance(value, int | float) and not isinstance(value, bool):
            if isfinite(value):
                numbers[name] = value
            continue
        texts = [
            str(one) for one in (value if isinstance(value, list) else [value]) if one is not None
        ]
        texts = [text for text in texts if len(text) <= LONGEST_CATEGORY][:MOST_VALUES]
        for code in (crc32(f"{name}\n{text.casefold()}".encode()) for text in texts):
            categories.append((code % CATEGORY_SLOTS, (1 if code >> 31 else -1) / sqrt(len(texts))))
    return Traits(numbers, np.array(categories, _CATEGORY).tobytes())


class Categories:
    """A sparse matrix, a row for each result. For one list, SciPy's takes longer to build than to use."""

    def __init__(self, traits: Sequence[Traits]) -> None:
        entries, self.rows = stacked([own.categories for own in traits], _CATEGORY)
        self.slots, self.weights, self._count = entries["slot"], entries["weight"], len(traits)

    def times(self, weighted: bytes) -> Floats:
        """Takes what `weighted` gave, for any number of lists."""
        entries = np.frombuffer(weighted, _CATEGORY)
        by_slot = totals(entries["slot"], entries["weight"], CATEGORY_SLOTS)
        return totals(self.rows, self.weights * by_slot.take(self.slots), self._count)

    def weighted(self, by_result: Floats) -> bytes:
        """The sum of the rows, kept sparse: a person in memory holds ten of these."""
        by_slot = totals(self.slots, self.weights * by_result.take(self.rows))
        slots = by_slot.nonzero()[0]
        entries = np.empty(len(slots), _CATEGORY)
        entries["slot"], entries["weight"] = slots, by_slot[slots]
        return entries.tobytes()


def numeric_scales(traits: Iterable[Traits]) -> dict[str, list[float]]:
    """The commonest numeric fields, each with its quantiles."""
    values = defaultdict(list)
    for own in traits:
        for name, number in own.numbers.items():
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
        self, traits: Sequence[Traits], vectors: Floats, scales: dict[str, list[float]]
    ) -> None:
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
        own = Categories(traits)
        self._categories = csr_array(
            (own.weights, (own.rows, own.slots)), shape=(len(traits), CATEGORY_SLOTS)
        )

    def times(self, weights: Floats) -> Floats:
        """`weights` has a row for each dense feature, then for each category slot."""
        split = self.dense.shape[1]
        return np.asarray(self.dense @ weights[:split] + self._categories @ weights[split:])

    def transposed_times(self, by_result: Floats) -> Floats:
        return np.concatenate([self.dense.T @ by_result, self._categories.T @ by_result])
