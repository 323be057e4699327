"""Caches whose hits cost one dictionary look-up, and which can all be emptied at once."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

K = TypeVar("K")
V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., Any])

_CACHES: WeakValueDictionary[int, Any] = WeakValueDictionary()


def empty_all_caches() -> None:
    """So that what was erased is not kept in memory either."""
    for reference in _CACHES.valuerefs():
        if (cache := reference()) is not None:
            cache.cache_clear()


def remembering(capacity: int) -> Callable[[F], F]:
    """`lru_cache`, for functions of people's text."""

    def remember(function: F) -> F:
        cached = lru_cache(capacity)(function)
        _CACHES[id(cached)] = cached
        return cast(F, cached)

    return remember


class BoundedCache(dict[K, V]):
    """Drops its oldest quarter when full. Threads may share it: a race only costs a miss."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity = capacity
        _CACHES[id(self)] = self

    def cache_clear(self) -> None:
        self.clear()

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
        try:
            return list(map(self.__getitem__, keys))
        except KeyError:
            held = list(map(self.get, keys))
        new = list({key: None for key, value in zip(keys, held, strict=True) if value is None})
        if not new:  # another thread has just made them
            return cast(list[V], held)
        made = dict(zip(new, make(new), strict=True))
        self.keep_all(made)
        return cast(list[V], list(map(made.get, keys, held)))
