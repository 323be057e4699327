"""One of a server's processes. Only these load the application, so the supervisor stays small."""

import ctypes
import gc
import multiprocessing
import os
import platform
import shutil
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

from uvicorn.config import STARTUP_FAILURE

from intently.service import journal
from intently.web.counts_folder import COUNTS_VARIABLE, has_been_claimed

RETRY_SECONDS = 5


def load(data: Path, address: str, overrides: dict[str, Any]) -> Any:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the supervisor, which stops it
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
        if not has_been_claimed():
            sys.exit(STARTUP_FAILURE)  # which stops the server
        time.sleep(RETRY_SECONDS)  # the other workers go on, and the database may come back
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
