"""Relearning while the server runs."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

FIRST_SECONDS = 60
REST = 9  # after a run that visitors asked for, as a multiple of its length


def _command(data: Path) -> list[str]:
    return [sys.executable, "-m", "intently", "learn", "--if-needed", "--data", str(data)]


class Finisher:
    """Runs the `learn` that completes an erasure. Those who ask before it starts share one run."""

    def __init__(self, data: Path) -> None:
        self._data, self._lock = data, threading.Lock()
        self._worker = ThreadPoolExecutor(1, "intently-erasures")
        self._next: Future[bool] | None = None
        self._is_wanted = threading.Event()
        threading.Thread(target=self._finish_with_rests, daemon=True).start()

    def finish(self) -> bool:
        """Starts at once. Returns whether it succeeded."""
        with self._lock:
            future = self._next = self._next or self._worker.submit(self._run)
        return future.result()

    def finish_soon(self) -> None:
        """For visitors. Searches wait while the file is rewritten, so no one may keep that going."""
        self._is_wanted.set()

    def _finish_with_rests(self) -> None:
        while self._is_wanted.wait():
            self._is_wanted.clear()
            start = time.monotonic()
            self.finish()
            time.sleep(REST * (time.monotonic() - start))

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
