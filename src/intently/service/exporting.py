"""The log, or judgments from it, into a file."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, get_args

from intently.errors import InputError
from intently.logs import native_parquet
from intently.logs.judgments import write_qrels, write_quepid
from intently.logs.ubi_export import to_ubi
from intently.logs.writing import whole_file, write_json_lines
from intently.records.events import Event
from intently.records.exports import ExportFormat, JudgmentSummary
from intently.service.api_key import KEY_FILE
from intently.service.installation import DATABASE_FILE, Installation
from intently.settings import SETTINGS_FILE

_OWN_FILES = (KEY_FILE, SETTINGS_FILE, *(DATABASE_FILE + end for end in ("", "-wal", "-shm")))


@contextmanager
def output(home: Installation, path: Path | None) -> Iterator[BinaryIO]:
    """Without a path, standard output."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.resolve() in [(home.folder / name).resolve() for name in _OWN_FILES]:
        raise InputError(f"{path} is one of the data folder's own files")
    with whole_file(path) as stream:
        yield stream


def check_options(format: str, path: Path | None, user: str | None, context: str | None) -> None:
    if format not in get_args(ExportFormat):
        raise InputError(f"--format must be one of: {', '.join(get_args(ExportFormat))}")
    if path is None and format in ("parquet", "qrels"):
        raise InputError(f"--format {format} needs --output FILE")
    if user is not None and is_judgments(format):
        raise InputError("--user does not apply to judgments, which come from many people")
    if context is not None and not is_judgments(format):
        raise InputError("--context applies only to judgments: --format qrels or quepid")


def is_judgments(format: str) -> bool:
    return format in ("qrels", "quepid")


def queries_file(qrels: Path) -> Path:
    return qrels.parent / f"{qrels.name}.queries.jsonl"


def export_events(
    home: Installation, events: Iterable[Event], format: ExportFormat, path: Path | None
) -> None:
    with output(home, path) as stream:
        if format == "parquet":
            native_parquet.write(stream, events)
        else:
            write_json_lines(stream, to_ubi(events) if format == "ubi" else events)


def export_judgments(
    home: Installation, context: str | None, format: ExportFormat, path: Path | None
) -> JudgmentSummary:
    from intently.service.judging import judged_queries

    summary = JudgmentSummary()
    judged = judged_queries(home, context, summary)
    with output(home, path) as stream:
        if path and format == "qrels":
            with whole_file(queries_file(path)) as queries:
                write_qrels(stream, queries, judged)
        else:
            write_quepid(stream, judged)
    return summary
