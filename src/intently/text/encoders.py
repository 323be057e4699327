"""What turns a text into the vector that topics and interests use."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from intently.text import lexicon
from intently.text.arrays import Floats
from intently.text.describe import Description
from intently.text.result_set import query_words
from intently.text.word_vectors import DIMENSIONS, vectors_of_words

KNOWN_SHARE = 0.25  # of a text's words, below which its vector would be noise
COMMON_WORDS = 20_000
_NO_VECTOR = bytes(4 * DIMENSIONS)


class Encoder(Protocol):
    name: str
    dimensions: int

    def encode(self, descriptions: Sequence[Description]) -> list[bytes]:
        """Unit vectors of float32; zero for a text that it cannot read."""

    def query_directions(self, query: str) -> Floats:
        """Orthonormal rows."""

    def whitening(self) -> Floats:
        """A map that shrinks the directions in which all texts vary, whatever their subject."""


class StaticEncoder:
    name, dimensions = "static", DIMENSIONS

    def encode(self, descriptions: Sequence[Description]) -> list[bytes]:
        return [
            d.vector if d.coverage >= KNOWN_SHARE or not d.has_words else _NO_VECTOR
            for d in descriptions
        ]

    def query_directions(self, query: str) -> Floats:
        return query_words(query)[1]

    def whitening(self) -> Floats:
        words, counts = lexicon.english_words(COMMON_WORDS)
        covariance = np.zeros((DIMENSIONS, DIMENSIONS))
        for start in range(0, len(words), 2000):
            entries, rows = lexicon.look_up(words[start : start + 2000])
            vectors = vectors_of_words(entries["pieces"])
            covariance += (vectors.T * np.array(counts, np.float32)[rows + start]) @ vectors
        spreads, axes = np.linalg.eigh(covariance / np.trace(covariance) * DIMENSIONS)
        return np.asarray(axes / (spreads + 0.1) ** 0.6, np.float32)
