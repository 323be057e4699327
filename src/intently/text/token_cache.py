"""A cache from tokens to array rows that never makes a Python string of a token it knows."""

import threading
from collections.abc import Callable
from itertools import count

import numpy as np

from intently.text.arrays import Ints, Table

SLOT_BITS = 19
_SPACE, _NEW_LINE = b" \n"
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HASHED_BYTES = 96


def _hashes(encoded: bytes, starts: Ints, lengths: Ints) -> Ints:
    """Eight bytes at a time; few tokens need a second round."""
    eights = np.ndarray(len(encoded) - 7, "<u8", encoded, strides=1)
    hashes: Ints = (eights[starts] & _MASKS.take(lengths, mode="clip")) * _MIXER
    longer = (lengths > 8).nonzero()[0]
    for done in range(8, _HASHED_BYTES, 8):
        if not len(longer):
            break
        left, so_far = lengths[longer] - done, hashes[longer]
        more = eights[starts[longer] + done] & _MASKS.take(left, mode="clip")
        hashes[longer] = ((so_far ^ so_far >> np.uint64(29)) * _MIXER + more) * _MIXER
        longer = longer[left > 8]
    return hashes


class TokenCache:
    """Each token has one slot, which it takes over from any other: memory is fixed."""

    def __init__(self, layout: np.dtype[np.void], make: Callable[[list[str]], Table]) -> None:
        self._slots = np.zeros(1 << SLOT_BITS, [("hash", "<u8"), ("row", f"V{layout.itemsize}")])
        self._layout = layout
        self._make, self._lock = make, threading.Lock()

    def look_up(self, text: str) -> tuple[Table, Ints]:
        """A row for each token between spaces or line ends, and the line that it is on.

        The case of ASCII letters is lost.
        """
        # Of bytes, as one accent would make `str.lower` slow for the whole text.
        encoded = f"\n{text}\n       ".encode().lower()
        data = np.frombuffer(encoded, np.uint8)
        inside = data > _SPACE
        edges = (inside[1:] != inside[:-1]).nonzero()[0] + 1
        starts, ends = edges[::2].copy(), edges[1::2]
        hashes = _hashes(encoded, starts, ends - starts)
        slots = (hashes >> np.uint64(64 - SLOT_BITS)).astype(np.intp)
        with self._lock:
            held = self._slots.take(slots)
        rows, missed = held["row"].copy(), (held["hash"] != hashes).nonzero()[0]
        if len(missed):
            spans = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
            tokens = b" ".join([encoded[a:b] for a, b in spans]).decode().split(" ")
            number = dict(zip(dict.fromkeys(tokens), count()))
            numbers = np.fromiter(map(number.__getitem__, tokens), np.intp, len(tokens))
            rows[missed] = made = self._make(list(number)).view(rows.dtype)[numbers]
            with self._lock:
                self._slots["hash"][slots[missed]] = hashes[missed]
                self._slots["row"][slots[missed]] = made
        firsts = starts.searchsorted((data == _NEW_LINE).nonzero()[0])
        return rows.view(self._layout), np.arange(len(firsts) - 1).repeat(firsts[1:] - firsts[:-1])
