"""Files of events into the log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import attrgetter, is_
from pathlib import Path
from secrets import token_bytes

from intently.errors import InputError
from intently.logs.files import FileError, Progress
from intently.logs.formats import FORMATS, format_of
from intently.logs.log_file import LogFile, Record
from intently.records.events import Event
from intently.records.imports import FileSummary, ImportOptions, ImportSummary
from intently.records.replies import Problem
from intently.service.bulk_writing import BulkWriter
from intently.service.installation import Installation
from intently.service.recording import fault_of
from intently.service.rejects import Rejects
from intently.store.appending import Outcome
from intently.store.secrets import secret

CHARACTERS_A_ROW = 300  # longer rows make a batch of fewer
EVENTS_SHOWN = 5
ERASED = "erased before"


def import_files(
    home: Installation, paths: Sequence[Path], options: ImportOptions, progress: Progress | None
) -> ImportSummary:
    for path in paths:
        if not path.exists() or path.is_dir():
            raise InputError(f"{path}: no such file")
    key = token_bytes() if options.dry_run else secret(home.database, "addresses").encode()
    with (
        Rejects(home, options.user, keep=not options.dry_run) as rejects,
        BulkWriter(home) as writer,
    ):
        run = _Import(home, rejects, writer)
        files = [run.read(LogFile(path, options, key, progress)) for path in paths]
    return ImportSummary(
        dict(run.accepted), run.duplicates, rejects.count, rejects.first, rejects.file, files
    )


class _Import:
    def __init__(self, home: Installation, rejects: Rejects, writer: BulkWriter) -> None:
        self._home, self._rejects, self._writer = home, rejects, writer
        self.accepted, self.duplicates = Counter[str](), 0

    def read(self, file: LogFile) -> FileSummary:
        self._summary = summary = FileSummary(str(file.path), notes=file.notes)
        for batch, events in self._batches(file):
            if file.options.dry_run:
                summary.first_events += events[: EVENTS_SHOWN - len(summary.first_events)]
                self._settle(batch, events, [Outcome.ACCEPTED] * len(events))
            else:
                self._settle(batch, events, self._writer.store(events))
        return summary

    def _batches(self, file: LogFile) -> Iterator[tuple[list[Record], list[Event]]]:
        batch, events, size, most = list[Record](), list[Event](), 0, self._writer.batch_size
        try:
            self._summary.format = format_of(file)
            for record in FORMATS[self._summary.format].read(file):
                batch.append(record)
                events += record.events
                size += len(record.text) or CHARACTERS_A_ROW * record.rows
                if size > most * CHARACTERS_A_ROW or len(events) >= most or len(batch) >= most:
                    yield batch, events
                    batch, events, size, most = [], [], 0, self._writer.batch_size
        except FileError as error:
            batch.append(Record(error.line or 0, error=str(error)))
        yield batch, events

    def _settle(self, batch: list[Record], events: list[Event], outcomes: list[Outcome]) -> None:
        summary, done = self._summary, 0
        is_new = list(map(is_, outcomes, repeat(Outcome.ACCEPTED)))
        self.accepted.update(map(attrgetter("type"), compress(events, is_new)))
        self.duplicates += outcomes.count(Outcome.DUPLICATE)
        if all(is_new) and not any(record.error and record.events for record in batch):
            summary.added += sum(record.rows for record in batch if record.events)
            batch = [record for record in batch if not record.events]
        for record in batch:
            own = outcomes[done : (done := done + len(record.events))]
            faults = (fault_of(self._home, *pair) for pair in zip(record.events, own, strict=True))
            changed = record.if_changed if Outcome.CONFLICT in own else ""
            if not changed and (error := record.error or next(filter(None, faults), "")):
                summary.rejected += record.rows
                self._rejects.add(Problem(summary.file, record.line or None, error), record.text)
            elif Outcome.ACCEPTED in own:
                summary.added += record.rows
            elif reason := ERASED if Outcome.ERASED in own else changed or record.skipped:
                summary.skipped[reason] = summary.skipped.get(reason, 0) + record.rows
            else:
                summary.repeated += record.rows
