"""Files of events into the log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from intently.errors import InputError
from intently.logs.files import FileError, Progress
from intently.logs.formats import FORMATS, format_of
from intently.logs.log_file import LogFile, Record
from intently.records.events import Event
from intently.records.imports import FileSummary, ImportOptions, ImportSummary
from intently.records.replies import Problem
from intently.service.installation import Installation
from intently.service.recording import fault_of, store_events
from intently.service.rejects import Rejects
from intently.store.appending import Outcome
from intently.store.secrets import secret

BATCH_EVENTS, BATCH_CHARACTERS = 5000, 8_000_000
EVENTS_SHOWN = 5
ERASED = "erased before"


def import_files(
    home: Installation, paths: Sequence[Path], options: ImportOptions, progress: Progress | None
) -> ImportSummary:
    for path in paths:
        if not path.exists() or path.is_dir():
            raise InputError(f"{path}: no such file")
    key = secret(home.database, "addresses").encode()
    with Rejects(home, options.user, keep=not options.dry_run) as rejects:
        run = _Import(home, rejects, options.dry_run)
        files = [run.read(LogFile(path, options, key, progress)) for path in paths]
    return ImportSummary(
        dict(run.accepted), run.duplicates, rejects.count, rejects.first, rejects.file, files
    )


class _Import:
    def __init__(self, home: Installation, rejects: Rejects, is_dry: bool) -> None:
        self._home, self._rejects, self._is_dry = home, rejects, is_dry
        self.accepted, self.duplicates = Counter[str](), 0

    def read(self, file: LogFile) -> FileSummary:
        self._summary = FileSummary(str(file.path), notes=file.notes)
        for batch in self._batches(file):
            events = [event for record in batch for event in record.events]
            if self._is_dry:
                self._summary.first_events += events[
                    : EVENTS_SHOWN - len(self._summary.first_events)
                ]
            self._settle(batch, events, store_events(self._home, events, dry_run=self._is_dry))
        return self._summary

    def _batches(self, file: LogFile) -> Iterator[list[Record]]:
        """Small enough that a running server never waits long for its turn to write."""
        batch: list[Record] = []
        count = size = 0
        try:
            self._summary.format = format_of(file)
            for record in FORMATS[self._summary.format].read(file):
                batch.append(record)
                count, size = count + 1 + len(record.events), size + len(record.text)
                if count >= 2 * BATCH_EVENTS or size > BATCH_CHARACTERS:
                    yield batch
                    batch, count, size = [], 0, 0
        except FileError as error:
            batch.append(Record(error.line or 0, error=str(error)))
        yield batch

    def _settle(self, batch: list[Record], events: list[Event], outcomes: list[Outcome]) -> None:
        summary, done = self._summary, 0
        self.accepted.update(
            e.type for e, o in zip(events, outcomes, strict=True) if o is Outcome.ACCEPTED
        )
        self.duplicates += outcomes.count(Outcome.DUPLICATE)
        for record in batch:
            own = outcomes[done : (done := done + len(record.events))]
            faults = (fault_of(self._home, *pair) for pair in zip(record.events, own, strict=True))
            if error := record.error or next(filter(None, faults), ""):
                summary.rejected += record.rows
                self._rejects.add(Problem(summary.file, record.line or None, error), record.text)
            elif Outcome.ACCEPTED in own:
                summary.added += record.rows
            elif reason := ERASED if Outcome.ERASED in own else record.skipped:
                summary.skipped[reason] = summary.skipped.get(reason, 0) + record.rows
            else:
                summary.repeated += record.rows
