"""Weighted sums of pages, in a form that scores a whole list at once."""

import numpy as np
from msgspec import Struct

from intently.text.arrays import Floats, Ints

TERM_SLOTS = 1 << 12
_SIGNS = np.array([-1, 1], np.float32)


def slots_and_signs(ids: Ints) -> tuple[Ints, Floats]:
    """Terms that share a slot cancel out on average."""
    wide = ids.astype(np.intp)
    return wide & TERM_SLOTS - 1, _SIGNS.take(wide >> 31)


class Sums(Struct):
    vector: Floats
    terms: Floats
    mass: float = 0.0  # of the evidence in favour

    @classmethod
    def empty(cls, dimensions: int) -> "Sums":
        return cls(np.zeros(dimensions), np.zeros(TERM_SLOTS))

    def add(self, vector: Floats, slots: Ints, signed: Floats, scale: float, mass: float) -> None:
        np.add.at(self.terms, slots, signed * scale)
        self.vector += vector * scale
        self.mass += mass

    def scale(self, factor: float) -> None:
        self.vector *= factor
        self.terms *= factor
        self.mass *= factor
