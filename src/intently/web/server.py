"""Running the application on Granian."""

import ctypes
import gc
import multiprocessing
import os
import platform
import signal
import socket
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from intently.errors import InputError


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


def serve(data: Path, address: str, port: int, overrides: dict[str, Any]) -> None:
    server = Granian(
        "intently",
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        websockets=False,
        log_level=LogLevels.error,
        workers_kill_timeout=10,
    )
    server.serve(target_loader=partial(_load, data, address, overrides), wrap_loader=False)


def _load(data: Path, address: str, overrides: dict[str, Any]) -> Any:
    """Runs in the worker, so that the supervising process stays small."""
    from intently.service.intently import Intently
    from intently.web.app import create_app
    from intently.web.fast_lane import FastLane

    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    app = FastLane(create_app(Intently(data, **overrides), address))
    sys.setswitchinterval(
        0.0003
    )  # a search gives up the GIL often, and must get it back from a slow page
    _return_free_memory()
    gc.freeze()  # or every full collection would walk all that start-up made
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
        os.kill(os.getpid(), signal.SIGTERM)
