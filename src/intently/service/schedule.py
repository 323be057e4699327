"""Relearning while the server runs."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

FIRST_SECONDS = 60


def _command(data: Path) -> list[str]:
    return [sys.executable, "-m", "intently", "learn", "--if-needed", "--data", str(data)]


class Finisher:
    """Runs the `learn` that completes an erasure. Those who ask before it starts share one run."""

    def __init__(self, data: Path) -> None:
        self._data, self._lock = data, threading.Lock()
        self._worker = ThreadPoolExecutor(1, "intently-erasures")
        self._next: Future[bool] | None = None

    def finish(self, seconds: float | None) -> bool:
        """Whether it was done in time. If not, it goes on."""
        with self._lock:
            future = self._next = self._next or self._worker.submit(self._run)
        return bool(wait([future], seconds).done) and future.result()

    def _run(self) -> bool:
        with self._lock:
            self._next = None
        return subprocess.run(_command(self._data), stdout=subprocess.DEVNULL).returncode == 0


@contextmanager
def relearning(data: Path, minutes: float) -> Iterator[None]:
    """Runs `learn` in a process of its own, so that it takes neither time nor memory from searches."""
    stopping, running = threading.Event(), list[subprocess.Popen[bytes]]()

    def keep_learning() -> None:
        pause = min(FIRST_SECONDS, minutes * 60)
        while not stopping.wait(pause):
            running[:] = [subprocess.Popen(_command(data), stdout=subprocess.DEVNULL)]
            running[0].wait()
            pause = minutes * 60

    if minutes:
        threading.Thread(target=keep_learning, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        for process in running:
            process.terminate()  # a `learn` that is cut short publishes nothing
