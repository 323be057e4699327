"""Array types, and the few operations that every numeric layer needs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Table = NDArray[np.void]


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1; zero rows stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i", rows, rows))
    scaled: Floats = rows / np.maximum(lengths, 1e-9)[..., None]
    return scaled


def softmax(rows: Floats) -> Floats:
    raised = np.exp(rows - rows.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def totals(groups: Ints, weights: ArrayLike, count: int = 0) -> Floats:
    """The sum of the weights in each group."""
    return np.asarray(np.bincount(groups, weights, count), float)


def membership(groups: Ints, count: int) -> Floats:
    """A 0/1 matrix with a row for each item and a column for each group. Group -1 is none."""
    return np.equal.outer(groups, np.arange(count)).astype(np.float32)
