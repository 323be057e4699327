"""What the topic classifier was taught, kept in the data folder.

Teaching takes half a second as shipped, and far longer with another encoder or many pages.
"""

from contextlib import suppress
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from secrets import token_hex
from zipfile import BadZipFile

import msgspec
import numpy as np

from intently.records.profiles import TopicSetup
from intently.service.topic_setup import examples_of, taxonomy_of
from intently.text.encoders import Encoder
from intently.topics.teaching import Taught, teach

FILE = "topics.npz"
_LAST: dict[bytes, Taught] = {}  # for a process that opens several folders


def taught(folder: Path, setup: TopicSetup, encoder: Encoder) -> Taught:
    key = _fingerprint(setup, encoder)
    if (found := _LAST.get(key) or _load(folder / FILE, key)) is None:
        found = teach(taxonomy_of(setup), examples_of(setup), encoder)
        _save(folder / FILE, key, found)
    _LAST.clear()
    return _LAST.setdefault(key, found)


def _fingerprint(setup: TopicSetup, encoder: Encoder) -> bytes:
    """It covers the code and the shipped examples too, so no upgrade can leave the file stale."""
    digest = blake2b(msgspec.json.encode((encoder.name, setup.taxonomy, setup.pages)))
    for package in ("intently.text", "intently.topics"):
        for file in sorted(files(package).iterdir(), key=str):
            digest.update(file.read_bytes() if file.is_file() else b"")
    return digest.digest()


def _load(path: Path, key: bytes) -> Taught | None:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            is_current = saved.zip.testzip() is None and saved["key"].tobytes() == key
            return Taught(*map(saved.__getitem__, Taught._fields)) if is_current else None
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile):
        return None


def _save(path: Path, key: bytes, arrays: Taught) -> None:
    draft = path.with_suffix(f".{token_hex(4)}.npz")
    with suppress(OSError):  # a full disk must not stop a search
        try:
            np.savez(draft, key=np.frombuffer(key, np.uint8), **arrays._asdict())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
