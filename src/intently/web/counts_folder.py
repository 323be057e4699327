"""The folder in which a server's workers count requests. A killed server cannot remove its own."""

import fcntl
import os
import shutil
from contextlib import suppress
from pathlib import Path

COUNTS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"  # prometheus-client reads it when it is imported
COUNTS_PREFIX = "intently-metrics-"
_CLAIMED = "claimed"  # a folder without it may belong to a server that is still starting


def claim_and_clear() -> None:
    """Locks this server's folder until the process ends, and removes those that no one has locked."""
    own = Path(os.environ[COUNTS_VARIABLE])
    own.mkdir(0o700, exist_ok=True)  # it had no lock while a dead worker was being replaced
    fcntl.flock(os.open(own, os.O_RDONLY), fcntl.LOCK_SH)
    (own / _CLAIMED).touch()
    for claim in own.parent.glob(f"{COUNTS_PREFIX}*/{_CLAIMED}"):
        with suppress(OSError):  # it is in use, or gone, or another user's
            _remove_unless_locked(claim.parent)


def has_been_claimed() -> bool:
    """Whether any worker of this server has ever started."""
    return Path(os.environ[COUNTS_VARIABLE], _CLAIMED).exists()


def _remove_unless_locked(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder)
    finally:
        os.close(descriptor)
