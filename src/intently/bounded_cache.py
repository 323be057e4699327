"""A cache whose hits cost one dictionary look-up."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar, cast

K = TypeVar("K")
V = TypeVar("V")


class BoundedCache(dict[K, V]):
    """Drops its oldest quarter when full. Threads may share it: a race only costs a miss."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity = capacity

    def keep(self, key: K, value: V) -> V:
        self.keep_all({key: value})
        return value

    def keep_all(self, items: dict[K, V]) -> None:
        self.update(items)
        if len(self) > self._capacity:
            with suppress(RuntimeError):  # another thread is evicting
                for old in list(islice(self, len(self) - self._capacity * 3 // 4)):
                    self.pop(old, None)

    def fill(self, keys: Sequence[K], make: Callable[[list[K]], Iterable[V]]) -> list[V]:
        """The value for each key. Those that are missing are made in one call."""
        held = list(map(self.get, keys))
        new = list({key: None for key, value in zip(keys, held, strict=True) if value is None})
        if not new:
            return cast(list[V], held)
        made = dict(zip(new, make(new), strict=True))
        self.keep_all(made)
        return cast(list[V], list(map(made.get, keys, held)))
