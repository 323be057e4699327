"""A copy of the embedded index as of one commit, while another process may be writing to it."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from shutil import copyfileobj

from intently.errors import UnavailableError

ATTEMPTS = 100
_META, _MANAGED = "meta.json", ".managed.json"
_PARTS = ("idx", "pos", "term", "store", "fast", "fieldnorm")


def copy_index(source: Path, target: Path) -> None:
    """A commit's files never change, and once they are open a later merge cannot take them away."""
    if not (source / _META).exists():
        return
    target.mkdir()
    for _ in range(ATTEMPTS):
        meta = (source / _META).read_bytes()
        with suppress(FileNotFoundError), ExitStack() as stack:
            files = {name: stack.enter_context((source / name).open("rb")) for name in _names(meta)}
            for name, file in files.items():
                with (target / name).open("wb") as copy:
                    copyfileobj(file, copy)
            (target / _META).write_bytes(meta)
            (target / _MANAGED).write_text(json.dumps([_META, *files]))  # what Tantivy may delete
            return
    raise UnavailableError(f"{source} lacks some of its files: delete it and index again")


def _names(meta: bytes) -> Iterator[str]:
    try:
        for segment in json.loads(meta)["segments"]:
            name = segment["segment_id"].replace("-", "")
            yield from (f"{name}.{part}" for part in _PARTS)
            if deletes := segment["deletes"]:
                yield f"{name}.{deletes['opstamp']}.del"
    except (ValueError, KeyError):
        raise UnavailableError("the index is damaged: delete `index/` and index again") from None
