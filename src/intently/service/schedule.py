"""Relearning while the server runs."""

import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL

from intently.service import journal

FIRST_SECONDS = 60
REST = 9  # after a run that visitors asked for, as a multiple of its length
_INTENTLY = (sys.executable, "-P", "-m", "intently")  # -P: import nothing from the working folder
_INTERRUPTED = (-signal.SIGTERM, -signal.SIGINT, 128 + signal.SIGINT)


class Learner:
    """Runs `learn` in a process of its own, so that it takes neither time nor memory from searches."""

    def __init__(self, data: Path, reason: str) -> None:
        self._command = [*_INTENTLY, "learn", "--if-needed", "--data", str(data)]
        self._reason, self._lock = reason, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self.stopping = threading.Event()

    def run(self) -> bool:
        """Returns whether it succeeded. What it prints could quote the log, and is dropped."""
        start = time.monotonic()
        with self._lock:
            if self.stopping.is_set():
                return False
            self._process = subprocess.Popen(self._command, stdout=DEVNULL, stderr=DEVNULL)
        status = self._process.wait()
        write = journal.note if status in (0, *_INTERRUPTED) else journal.failure
        write(
            "learn", reason=self._reason, status=status, seconds=round(time.monotonic() - start, 1)
        )
        return status == 0

    def stop(self) -> None:
        with self._lock:
            self.stopping.set()
        if self._process:
            self._process.terminate()  # a `learn` that is cut short publishes nothing
            self._process.wait()


class Finisher:
    """Runs the `learn` that completes an erasure. Those who ask before it starts share one run."""

    def __init__(self, data: Path) -> None:
        self._learner, self._lock = Learner(data, "erasure"), threading.Lock()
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

    def close(self) -> None:
        """The next `learn` completes what this cuts short."""
        self._learner.stop()

    def _finish_with_rests(self) -> None:
        while self._is_wanted.wait():
            self._is_wanted.clear()
            start = time.monotonic()
            self.finish()
            time.sleep(REST * (time.monotonic() - start))

    def _run(self) -> bool:
        with self._lock:
            self._next = None
        return self._learner.run()


@contextmanager
def relearning(data: Path, minutes: float) -> Iterator[None]:
    learner = Learner(data, "schedule")

    def keep_learning() -> None:
        pause = min(FIRST_SECONDS, minutes * 60)
        while not learner.stopping.wait(pause):
            learner.run()
            pause = minutes * 60

    if minutes:
        threading.Thread(target=keep_learning, daemon=True).start()
    try:
        yield
    finally:
        learner.stop()
