"""An empty twin of an installation, to try things in. It holds personal data, so it never stays."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from intently.service.installation import Installation
from intently.store.replaying import copy_topics

PREFIX = "scratch-of-evaluate-"
ABANDONED_SECONDS = 86_400
# These would erase events, ask engines, or show some people another order.
_NOT_COPIED = ("retention_days", "sources", "experiment")


def drop_twins(home: Installation, older_than: float = 0) -> None:
    for left in home.folder.glob(PREFIX + "*"):
        with suppress(FileNotFoundError):  # its own process has just removed it
            if time.time() - left.stat().st_mtime >= older_than:
                shutil.rmtree(left, ignore_errors=True)


@contextmanager
def scratch_twin(home: Installation) -> Iterator[Installation]:
    """Inside the data folder, which is private and has room for a log."""
    drop_twins(home, ABANDONED_SECONDS)  # left by a process that was killed outright
    settings = {k: v for k, v in msgspec.to_builtins(home.settings).items() if k not in _NOT_COPIED}
    settings["max_results"] = 10**9  # the limit may have been higher when the log was made
    settings["encoder"] = home.encoder
    with (
        TemporaryDirectory(prefix=PREFIX, dir=home.folder) as folder,
        closing(Installation(Path(folder), settings, apart=True)) as twin,
    ):
        with home.database.reading() as source, twin.database.writing() as target:
            copy_topics(source, target)
        yield twin
