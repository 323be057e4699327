"""Where the tasks of `learn` run: in this process, on this machine's cores, or on Dask."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from intently.errors import InputError, UnavailableError, without_extra
from intently.service.installation import Installation
from intently.service.partitions import partitions_of
from intently.service.process_pool import ProcessPool
from intently.store.models import Draft

MOST_PROCESSES = 4  # each takes some hundreds of megabytes
DASK_SECONDS = 20
# SQLite's write-ahead log grows until a moment when no one reads, as between two waves.
PARTITIONS_A_WAVE = 24

Task = Callable[[Installation, Draft, Any], bool]
# Starts a task on each partition. Reading the answers waits for them.
Runner = Callable[[Task, Draft, Sequence[Any]], Iterator[bool]]


class _Place(NamedTuple):
    """The database's URL holds a password, so each worker takes it from its own environment."""

    folder: Path
    settings: bytes
    is_on_postgres: bool


@contextmanager
def in_this_process(home: Installation) -> Iterator[Runner]:
    yield lambda task, draft, partitions: map(partial(task, home, draft), partitions)


@contextmanager
def on_all_cores(home: Installation) -> Iterator[Runner]:
    with ProcessPool(min(os.cpu_count() or 1, MOST_PROCESSES)) as pool:
        yield _runner(home, pool)


@contextmanager
def on_dask(home: Installation, scheduler: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError:
        raise without_extra("dask", "a scheduler") from None
    dask: Any = distributed
    if not scheduler.strip():
        raise InputError("the scheduler's address is empty")
    try:
        client = dask.Client(scheduler, timeout=DASK_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{scheduler!r} is not a scheduler's address: {error}") from None
    except OSError as error:
        raise UnavailableError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, DASK_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"no worker joined {scheduler} in {DASK_SECONDS} s") from None
        try:
            yield _runner(home, client.get_executor(pure=False))
        except (TimeoutError, CancelledError, dask.KilledWorker) as error:
            raise UnavailableError(f"Dask at {scheduler} did not finish: {error}") from None


def _runner(home: Installation, executor: Executor) -> Runner:
    settings = msgspec.json.encode(msgspec.structs.replace(home.settings, sources=()))  # no keys
    elsewhere = partial(_run, _Place(home.folder.absolute(), settings, home.is_on_postgres))

    def start(task: Task, draft: Draft, partitions: Sequence[Any]) -> Iterator[bool]:
        # Not `map`: left unread after an error, Dask's would call on a client that has closed.
        futures = [executor.submit(partial(elsewhere, task, draft), one) for one in partitions]
        return (future.result() for future in futures)

    def run(task: Task, draft: Draft, partitions: Sequence[Any]) -> Iterator[bool]:
        size = len(partitions) + 1 if home.is_on_postgres else PARTITIONS_A_WAVE
        waves = (start(task, draft, wave) for wave in partitions_of(partitions, size))
        return chain(next(waves, ()), chain.from_iterable(waves))

    return run


def _run(place: _Place, task: Task, draft: Draft, partition: Any) -> bool:
    return task(_opened(place, draft), draft, partition)


@lru_cache(1)
def _opened(place: _Place, _: Draft) -> Installation:
    """Once for each `learn`, as a Dask worker may outlast the data folder that it last saw."""
    settings = msgspec.json.decode(place.settings)
    return Installation(place.folder, settings, apart=not place.is_on_postgres)
