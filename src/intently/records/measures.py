"""Figures, and what they say."""

from typing import Literal

from msgspec import Struct


class Mean(Struct, frozen=True):
    value: float
    low: float
    high: float
    p: float
    count: int


class Verdict(Struct, frozen=True):
    """Whether Intently's order beats the engine's, by one kind of evidence."""

    outcome: Literal["better", "worse", "undecided"]
    text: str  # a plain sentence or two, with the figure
