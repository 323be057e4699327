"""How to read log files, and what came of it."""

from typing import Literal

from msgspec import Struct

from intently.records.events import Event, Id
from intently.records.replies import Problem

LogFormat = Literal[
    "native",
    "ubi",
    "metarank",
    "table",
    "ratings",
    "native-parquet",
    "parquet",
    "access-log",
    "firefox",
    "chrome",
    "bookmarks",
]
DateOrder = Literal["dmy", "mdy"]


class ImportOptions(Struct, frozen=True, forbid_unknown_fields=True):
    format: LogFormat | None = None  # None tells it from the content
    encoding: str = "utf-8"
    columns: dict[str, str] = {}  # from a role to the column that has it
    dates: DateOrder | None = None
    time_zone: str = "UTC"  # of times that have none
    user: Id | None = None
    query_parameters: tuple[str, ...] = ()
    site: str = ""
    dry_run: bool = False


class FileSummary(Struct):
    """Every record is added, repeated, skipped or rejected."""

    file: str
    format: LogFormat | None = None
    added: int = 0
    repeated: int = 0
    skipped: dict[str, int] = {}  # by reason
    rejected: int = 0
    notes: list[str] = []  # on how it was read
    first_events: list[Event] = []  # of a dry run

    @property
    def records(self) -> int:
        return self.added + self.repeated + sum(self.skipped.values()) + self.rejected


class ImportSummary(Struct, frozen=True):
    accepted: dict[str, int]  # events, by type
    duplicates: int
    rejected: int
    first_problems: list[Problem]
    rejected_file: str | None
    files: list[FileSummary]
