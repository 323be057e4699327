"""Running the application on Granian."""

import ctypes
import gc
import multiprocessing
import os
import platform
import shutil
import signal
import socket
import sys
import threading
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from intently.errors import InputError
from intently.service import journal
from intently.service.schedule import relearning
from intently.web.counts_folder import COUNTS_PREFIX, COUNTS_VARIABLE

GRACE_SECONDS = 30


def check_free(host: str, port: int) -> str:
    """The address to bind. Granian would silently share a port with another server."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        advice = "Try another --port or --host"
        raise InputError(f"cannot listen on {host}:{port}: {error.strerror}. {advice}") from None
    except UnicodeError:
        raise InputError(f"--host: {host!r} is not a host name or an address") from None
    return str(address[0])


def serve(
    data: Path,
    address: str,
    port: int,
    overrides: dict[str, Any],
    workers: int,
    learn_minutes: float,
) -> None:
    server = Granian(
        "intently",
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        websockets=False,
        workers=workers,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=journal.CONFIG,
    )
    journal.catch_strays()
    journal.note("start", port=port, workers=workers)
    # In memory where that is possible: on a full disk, writing to a mapped file kills the process.
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    try:
        with (
            TemporaryDirectory(prefix=COUNTS_PREFIX, dir=in_memory) as counts,
            relearning(data, learn_minutes),
        ):
            os.environ[COUNTS_VARIABLE] = counts
            server.serve(target_loader=partial(_load, data, address, overrides), wrap_loader=False)
    finally:
        journal.note("stop")


def _load(data: Path, address: str, overrides: dict[str, Any]) -> Any:
    """Runs in the worker, so that the supervising process stays small."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # while it loads, the supervisor stops it
    from intently.service.intently import Intently
    from intently.web.app import create_app
    from intently.web.fast_lane import FastLane
    from intently.web.prefix import under_prefix
    from intently.web.watching import Watched

    journal.catch_strays()
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    try:
        pages = create_app(Intently(data, **overrides), address)
    except Exception as error:
        journal.failure("worker_start", error)
        sys.exit(1)
    site = pages.state["site"]
    app = under_prefix(Watched(FastLane(pages), site), site.settings.path_prefix)
    # A search gives up the GIL often, and must get it back from a slow page.
    sys.setswitchinterval(0.0003)
    _return_free_memory()
    gc.freeze()  # or every full collection would walk all that start-up made
    gc.set_threshold(20_000)  # a request makes thousands of objects, and next to no cycles
    return app


def _return_free_memory() -> None:
    """Start-up leaves tens of megabytes of scratch space, which glibc would keep."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _stop_with_supervisor() -> None:
    """Or after `kill -9` the worker would live on and hold the port."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        shutil.rmtree(os.environ[COUNTS_VARIABLE], ignore_errors=True)
        os.kill(os.getpid(), signal.SIGTERM)
