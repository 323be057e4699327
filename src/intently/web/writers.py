"""Threads for the handlers that write events. While they wait for the lock, searches keep their own."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_THREADS = ThreadPoolExecutor(6, "intently-events")


def as_a_writer(handler: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    @wraps(handler)
    async def waiting(*args: P.args, **kwargs: P.kwargs) -> T:
        work = partial(handler, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(_THREADS, work)

    return waiting
