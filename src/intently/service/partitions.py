"""Cutting work into pieces."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def partitions_of(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[n : n + size] for n in range(0, len(items), size)]
