"""Files of events into the log."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from intently.errors import InputError
from intently.logs.files import FileError, Progress, TextFile
from intently.logs.json_records import json_records
from intently.records.replies import ImportSummary, Problem
from intently.service.installation import Installation
from intently.service.recording import read_event, store_events
from intently.service.rejects import Rejects

BATCH_EVENTS, BATCH_CHARACTERS = 5000, 8_000_000


def import_files(
    home: Installation, paths: Sequence[Path], encoding: str, progress: Progress | None
) -> ImportSummary:
    for path in paths:
        if not path.exists() or path.is_dir():
            raise InputError(f"{path}: no such file")
    accepted, duplicates = Counter[str](), 0
    with Rejects(home.folder) as rejects:
        for file in (TextFile(path, encoding, progress) for path in paths):
            for batch in _batches(_readable(file, rejects)):
                verdicts = store_events(home, [read_event(home, record) for _, record in batch])
                for (line, record), verdict in zip(batch, verdicts, strict=True):
                    if verdict is None:
                        duplicates += 1
                    elif isinstance(verdict, InputError):
                        rejects.add(Problem(str(file.path), line, str(verdict)), record)
                    else:
                        accepted[verdict.type] += 1
    return ImportSummary(dict(accepted), duplicates, rejects.count, rejects.first, rejects.file)


def _readable(file: TextFile, rejects: Rejects) -> Iterator[tuple[int, str]]:
    try:
        for line, record in json_records(file):
            try:
                yield line, record if record.isascii() else file.check(record, line)
            except FileError as error:
                rejects.add(Problem(str(file.path), line, str(error)), record)
    except FileError as error:
        rejects.add(Problem(str(file.path), error.line, str(error)))


def _batches(records: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """Small enough that a running server never waits long for its turn to write."""
    batch: list[tuple[int, str]] = []
    size = 0
    for numbered in records:
        batch.append(numbered)
        size += len(numbered[1])
        if len(batch) == BATCH_EVENTS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
