"""Worker processes that end with their parent, however it ends.

Those of `multiprocessing` outlive a killed parent, and run the user's script again as they start.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from intently.errors import UnavailableError


class ProcessPool(Executor):
    def __init__(self, size: int) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        self._workers = [
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
            for _ in range(size)
        ]
        self._callers, self._idle = ThreadPoolExecutor(size), SimpleQueue[Any]()
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._callers.submit(self._call, partial(function, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Whatever is unfinished is given up."""
        for worker in self._workers:
            worker.kill()
        self._callers.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(BrokenPipeError), worker:  # closes its pipes, and waits
                pass

    def _call(self, call: Callable[[], Any]) -> Any:
        worker = self._idle.get()
        try:
            pickle.dump(call, worker.stdin)
            worker.stdin.flush()
            answer = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise UnavailableError(
                "a worker process was ended, perhaps for lack of memory"
            ) from None
        finally:
            self._idle.put(worker)
        if isinstance(answer, Exception):
            raise answer
        return answer


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    gc.set_threshold(50_000)
    answers, calls = os.fdopen(os.dup(1), "wb"), SimpleQueue[Callable[[], Any]]()
    os.dup2(2, 1)  # nothing that a library prints gets among the answers

    def listen() -> None:
        try:
            with suppress(EOFError):
                while True:
                    calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the pipe closes when the parent ends

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = calls.get()()
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = error
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _work()
