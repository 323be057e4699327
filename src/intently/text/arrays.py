"""Array types, and the few operations that every numeric layer needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Table = NDArray[np.void]

_INDEX_BITS = 21


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1; zero rows stay zero."""
    scaled: Floats = rows * (np.vecdot(rows, rows) + 1e-18)[..., None] ** -0.5
    return scaled


def from_rows(rows: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)


def softmax(rows: Floats) -> Floats:
    raised = np.exp(rows - rows.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def runs(keys: Ints) -> tuple[Ints, Ints]:
    """The stable order of keys below 2**42, and where each run of equal keys starts in it.

    Sorting each key with its index in the low bits is several times quicker than `np.unique`.
    """
    assert len(keys) <= 1 << _INDEX_BITS
    packed = keys.astype(np.int64) << _INDEX_BITS | np.arange(len(keys))
    packed.sort()
    return packed & (1 << _INDEX_BITS) - 1, changes(packed >> _INDEX_BITS).nonzero()[0]


def changes(values: Ints) -> Flags:
    """True where a value differs from the one before, and for the first."""
    changed = np.empty(len(values), bool)
    changed[:1] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def totals(groups: Ints, weights: ArrayLike, count: int = 0) -> Floats:
    """The sum of the weights in each group."""
    return np.asarray(np.bincount(groups, weights, count), float)


def cut_tree(merges: Floats, count: int) -> Ints:
    """The groups of `count` items after these rows of a linkage, numbered as they first appear."""
    root = list(range(count + len(merges)))
    lefts, rights = merges[::-1, :2].T.astype(int).tolist()
    for n, left, right in zip(root[::-1], lefts, rights, strict=False):
        root[left] = root[right] = root[n]
    number = dict(zip(dict.fromkeys(root[:count]), range(count), strict=False))
    return np.fromiter(map(number.__getitem__, root[:count]), np.intp, count)


def membership(groups: Ints, count: int) -> Floats:
    """A 0/1 matrix with a row for each item and a column for each group. Group -1 is none."""
    return np.equal.outer(groups, np.arange(count)).astype(np.float32)
