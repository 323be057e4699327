"""WordLlama's static table of word-piece vectors, read straight from its wheel.

Importing `wordllama` itself would turn on root logging, and its loader may download.
"""

from collections.abc import Sequence
from copy import copy
from functools import cache, lru_cache
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import CompiledTokenizer, Tokenizer

from intently.text.arrays import Flags, Floats, Ints

DIMENSIONS = 256
MAX_PIECES = 4
NO_PIECE = 0  # so a product with False gives it
WORD_START = "▁"


def _shipped(name: str) -> str:
    return str(distribution("wordllama").locate_file(f"wordllama/{name}"))


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(_shipped("tokenizers/l2_supercat_tokenizer_config.json")).compile()


@cache
def _table() -> Floats:
    weights = load_file(_shipped("weights/l2_supercat_256.safetensors"))["embedding.weight"]
    table = np.asarray(weights, np.float32)
    table[NO_PIECE] = 0
    return table


@cache
def _begins_word() -> Flags:
    flags = np.zeros(len(_table()), bool)
    flags[[n for piece, n in _tokenizer().get_vocab().items() if piece[0] == WORD_START]] = True
    return flags


@cache
def _squared_lengths() -> Floats:
    return np.asarray(np.einsum("ij,ij->i", _table(), _table()))


def whole_words() -> list[str]:
    """The words that are common enough to be one piece."""
    pieces = _tokenizer().get_vocab()
    return sorted({p[1:].lower() for p in pieces if p[0] == WORD_START and p[1:].isascii()})


def pieces_of(words: Sequence[str]) -> tuple[Ints, Ints]:
    """A row of each word's first pieces, and how many it has in all."""
    ids = np.array(_tokenizer().encode(" ".join(words), add_special_tokens=False).ids)
    starts = _begins_word()[ids].nonzero()[0]
    counts, column = np.concatenate((starts[1:], [len(ids)])) - starts, np.arange(MAX_PIECES)
    pieces = ids.take(starts[:, None] + column, mode="clip")
    return pieces * (column < counts[:, None]), counts


def vectors_of_words(pieces: Ints) -> Floats:
    return np.asarray(_table().take(pieces, axis=0).sum(axis=-2))


def strength(pieces: Ints) -> Floats:
    """Roughly each word's vector length: training made it short for words that say little."""
    return np.asarray(np.sqrt(_squared_lengths().take(pieces).sum(axis=1)))


@lru_cache(256)
def _empty_mix(rows: int) -> csr_array:
    """To be copied and filled, as the constructor's checks take half as long as the product."""
    return csr_array((rows, len(_table())), dtype=np.float32)


def weighted_sums(pieces: Ints, weights: Floats, bounds: Ints) -> Floats:
    """One vector for each run of words `bounds[i]:bounds[i + 1]`. `pieces` has a row a word."""
    real = pieces.ravel().nonzero()[0]
    mix = copy(_empty_mix(len(bounds) - 1))
    mix.indptr = real.searchsorted(bounds * MAX_PIECES).astype(np.int32)
    mix.indices, mix.data = pieces.take(real).astype(np.int32), weights[real // MAX_PIECES]
    return np.asarray(mix @ _table(), np.float32)
