"""Relearning while the server runs."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FIRST_SECONDS = 60


@contextmanager
def relearning(data: Path, minutes: float) -> Iterator[None]:
    """Runs `learn` in a process of its own, so that it takes neither time nor memory from searches."""
    stopping, running = threading.Event(), list[subprocess.Popen[bytes]]()

    def keep_learning() -> None:
        wait = min(FIRST_SECONDS, minutes * 60)
        while not stopping.wait(wait):
            command = [
                sys.executable,
                "-m",
                "intently",
                "learn",
                "--if-needed",
                "--data",
                str(data),
            ]
            running[:] = [subprocess.Popen(command, stdout=subprocess.DEVNULL)]
            running[0].wait()
            wait = minutes * 60

    if minutes:
        threading.Thread(target=keep_learning, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        for process in running:
            process.terminate()  # a `learn` that is cut short publishes nothing
