"""The weighted terms under one topic, with their spellings."""

import numpy as np
from msgspec import Struct

from intently.text.arrays import Floats, Ints, Table

_ENTRY = np.dtype([("id", "<u4"), ("pages", "<i4"), ("weight", "<f8")])
_UNMERGED = 200


class Terms(Struct, gc=False, array_like=True):
    """A list that is added to, and merged when it has doubled.

    As bytes it takes less memory than dictionaries, and is loaded in one copy.
    """

    entries: bytes = b""
    words: str = ""  # one for each entry, each ending a line
    merged: int = 0

    def table(self) -> Table:
        """A term may be in it several times."""
        return np.frombuffer(self.entries, _ENTRY)

    def add(self, ids: Ints, weights: Floats, words: list[str], pages: int) -> None:
        table = np.empty(len(ids), _ENTRY)
        table["id"], table["pages"], table["weight"] = ids, pages, weights
        self.entries += table.tobytes()
        self.words += "\n".join([*words, ""])
        if len(self.entries) > (2 * self.merged + _UNMERGED) * _ENTRY.itemsize:
            sums = self.by_spelling()
            self.entries = np.array([(key[0], *own) for key, own in sums.items()], _ENTRY).tobytes()
            self.words, self.merged = "".join(f"{word}\n" for _, word in sums), len(sums)

    def by_spelling(self) -> dict[tuple[int, str], tuple[int, float]]:
        """For each term and way of writing it, the number of pages and the weight."""
        sums: dict[tuple[int, str], tuple[int, float]] = {}
        words = self.words.split("\n")[:-1]
        for (term, pages, weight), word in zip(self.table().tolist(), words, strict=True):
            so_far = sums.get((term, word), (0, 0.0))
            sums[term, word] = so_far[0] + pages, so_far[1] + weight
        return sums
