"""Running the application on Uvicorn: one supervisor, and its workers."""

import os
import socket
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from uvicorn.config import STARTUP_FAILURE, Config
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from intently.errors import InputError, UnavailableError
from intently.service import journal
from intently.service.schedule import relearning
from intently.web.connection import Connection
from intently.web.counts_folder import COUNTS_PREFIX, COUNTS_VARIABLE
from intently.web.worker import load

GRACE_SECONDS = 30
IDLE_SECONDS = 120  # longer than proxies and clients keep a connection, so that they close it first
START_SECONDS = 60  # for each new worker, after a SIGHUP


def bind(host: str, port: int) -> socket.socket:
    """Connections wait in its queue until a worker is ready for them."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        bound = socket.socket(family)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(address)
        bound.listen()
    except OSError as error:
        advice = "Try another --port or --host"
        raise InputError(f"cannot listen on {host}:{port}: {error.strerror}. {advice}") from None
    except UnicodeError:
        raise InputError(f"--host: {host!r} is not a host name or an address") from None
    return bound


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """Without Uvicorn's pings, which wait out their time on a worker that is just dying."""
        for n, worker in enumerate(self.processes):
            if worker.exitcode == STARTUP_FAILURE:
                self.should_exit.set()
            elif worker.exitcode is not None and not self.should_exit.is_set():
                journal.failure("worker_replaced", worker=worker.pid, status=worker.exitcode)
                self.processes[n] = Process(self.config, self.sockets)
                self.processes[n].start()

    def join_all(self) -> None:
        for listening in self.sockets:
            listening.close()  # so that a proxy turns to another server at once
        deadline = time.monotonic() + GRACE_SECONDS + 5
        for worker in self.processes:
            worker.process.join(max(deadline - time.monotonic(), 0))
            worker.process.kill()
        super().join_all()


def serve(
    data: Path, bound: socket.socket, overrides: dict[str, Any], workers: int, learn_minutes: float
) -> None:
    address, port, *_ = bound.getsockname()
    config = Config(
        partial(load, data, address, overrides),
        factory=True,
        interface="asgi3",
        lifespan="on",
        loop="uvloop",
        http=Connection,
        ws="none",
        workers=workers,
        proxy_headers=False,  # `proxy.py` decides whom to believe
        server_header=False,
        access_log=False,
        log_config=journal.CONFIG,
        log_level="error",
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_worker_healthcheck=START_SECONDS,
    )
    supervisor = _Supervisor(config, [bound])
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
            supervisor.run()
    finally:
        journal.note("stop")
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise UnavailableError("a worker could not start: `intently doctor` may say why")
