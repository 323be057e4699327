"""English words and their frequencies, in two sorted arrays."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from intently.text.lexicon import english_words

LONGEST_WORD = 20


class Dictionary:
    def __init__(self) -> None:
        listed, counts = english_words()
        words = np.array(listed, f"S{LONGEST_WORD}")
        order = words.argsort()
        self._words, self._counts = words[order], np.array(counts, np.float32)[order]

    def counts(self, words: Iterable[str]) -> dict[str, float]:
        """How often each occurs in books. The others are left out."""
        asked = np.array([word.encode() for word in words], f"S{LONGEST_WORD + 1}")
        rows = self._words.searchsorted(asked.astype(self._words.dtype)) % len(self._words)
        return self._at(rows[self._words[rows] == asked])

    def beginning(self, letters: str, most: int | None = None) -> dict[str, float]:
        """The commonest first."""
        ends = np.array([letters.encode(), letters.encode() + b"\xff"], self._words.dtype)
        first, last = self._words.searchsorted(ends)
        return self._at(first + np.argsort(-self._counts[first:last])[:most])

    def _at(self, rows: np.ndarray) -> dict[str, float]:
        words = map(bytes.decode, self._words[rows].tolist())
        return dict(zip(words, self._counts[rows].tolist(), strict=True))


@cache
def english() -> Dictionary:
    return Dictionary()
