"""A cache from tokens to array rows that never makes a Python string of a token it knows."""

import threading
from collections.abc import Callable

import numpy as np

from intently.text.arrays import Ints, Table, runs

SLOT_BITS = 18
_SPACE = ord(" ")
_ROUND = 64  # bytes this far apart share a factor
_FACTORS = np.random.default_rng(0).integers(0, 2**64, _ROUND, np.uint64) | np.uint64(1)


class TokenCache:
    """Each token has one slot, which it takes over from any other: memory is fixed."""

    def __init__(self, layout: np.dtype[np.void], make: Callable[[list[str]], Table]) -> None:
        self._hashes = np.zeros(1 << SLOT_BITS, np.uint64)
        self._rows = np.zeros(1 << SLOT_BITS, layout)
        self._make, self._lock = make, threading.Lock()

    def look_up(self, text: str) -> tuple[Table, Ints]:
        """A row for each token between spaces or line ends, and the line that it is on."""
        encoded = f" {text} ".encode()
        data = np.frombuffer(encoded, np.uint8)
        inside = data > _SPACE
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        lengths = ends - starts
        offsets = lengths.cumsum() - lengths
        columns = np.arange(lengths.sum()) - np.repeat(offsets, lengths)
        hashes = np.add.reduceat(_FACTORS[columns & _ROUND - 1] * data[inside], offsets)
        slots = (hashes >> np.uint64(64 - SLOT_BITS)).astype(np.intp)
        with self._lock:
            rows, missed = self._rows.take(slots), np.flatnonzero(self._hashes[slots] != hashes)
        if len(missed):
            order, heads = runs(hashes[missed] >> np.uint64(22))
            new = missed[order[heads]]
            spans = zip(starts[new].tolist(), ends[new].tolist(), strict=True)
            made = self._make(b" ".join([encoded[a:b] for a, b in spans]).decode().split(" "))
            rows.put(missed[order], made.repeat(np.append(heads[1:], len(missed)) - heads))
            with self._lock:
                self._hashes.put(slots[new], hashes[new])
                self._rows.put(slots[new], made)
        return rows, np.searchsorted(np.flatnonzero(data == ord("\n")), starts)
