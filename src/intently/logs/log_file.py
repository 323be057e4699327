"""What every reader of a log is given, and what it yields."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec import Struct

from intently.logs.files import Progress, TextFile
from intently.records.events import Event
from intently.records.imports import ImportOptions

HEAD_BYTES = 1 << 16
_canonical = msgspec.msgpack.Encoder(order="deterministic").encode

Translated = Sequence[Event] | str  # a record's events, or why it is skipped


class Record(Struct, gc=False):
    """One line or row: its events, or why it is bad, or why it is of no use."""

    line: int
    events: Sequence[Event] = ()
    text: str = ""  # kept if the record is rejected
    error: str = ""
    skipped: str = ""  # one of a few fixed phrases, as the summary counts each
    rows: int = 1  # more where several rows make one search
    # Why it is skipped, and not rejected, if an id is there with other content.
    if_changed: str = ""


def record_of(line: int, found: Translated, text: str = "", if_changed: str = "") -> Record:
    if isinstance(found, str):
        return Record(line, skipped=found)
    return Record(line, found, text, if_changed=if_changed)


class LogFile(TextFile):
    def __init__(
        self, path: Path, options: ImportOptions, key: bytes = b"", progress: Progress | None = None
    ) -> None:
        """`key` is the installation's own, for hashing addresses."""
        super().__init__(path, options.encoding, progress)
        self.options, self.key = options, key
        self.notes: list[str] = []

    def unwatched(self) -> TextFile:
        """For a look ahead, which is no progress."""
        return TextFile(self.path, self.options.encoding)

    @cached_property
    def head(self) -> bytes:
        """The first bytes, unpacked."""
        with self.unwatched().open_bytes() as data:
            return data.read(HEAD_BYTES)

    @cached_property
    def head_text(self) -> str:
        return self.head.decode(self.options.encoding, "replace").removeprefix("\ufeff")


def derived_id(*content: object) -> str:
    """For a record that has no id: the same whenever, and from whichever file, it is read."""
    return blake2b(_canonical(content), digest_size=12).hexdigest()
