"""The command that reads logs."""

import gc
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import msgspec
import typer

from intently.cli.options import (
    DEFAULT_DATA,
    Data,
    Dates,
    Encoding,
    Many,
    TimeZone,
    chosen_columns,
    opened,
)
from intently.cli.output import counted, exit_if_rejected, progress_bar, say
from intently.records.imports import FileSummary, LogFormat


def import_events(
    files: Annotated[list[Path], typer.Argument(help="Logs of any known format, gzipped or not.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show how the files would be read.")
    ] = False,
    format: Annotated[LogFormat | None, typer.Option(help="If the content does not tell.")] = None,
    encoding: Encoding = "utf-8",
    column: Annotated[
        Many, typer.Option(metavar="ROLE=NAME", help="A table's column, such as query=Term.")
    ] = None,
    dates: Dates = None,
    time_zone: TimeZone = "UTC",
    user: Annotated[str | None, typer.Option(help="Whose history or bookmarks they are.")] = None,
    query_parameter: Annotated[
        Many, typer.Option(metavar="NAME", help="The one in search addresses.")
    ] = None,
    site: Annotated[
        str, typer.Option(metavar="URL", help="The site that an access log is from.")
    ] = "",
    data: Data = DEFAULT_DATA,
) -> None:
    """Add events from logs. Bad rows go to a file, and the good ones are kept."""
    gc.set_threshold(2_000_000)  # a batch is a million small objects, with no cycles among them
    with (
        TemporaryDirectory() if dry_run else nullcontext(data) as folder,
        opened(Path(folder)) as intently,
        progress_bar("Importing", files) as progress,
    ):
        summary = intently.import_files(
            *files,
            progress=progress,
            dry_run=dry_run,
            format=format,
            encoding=encoding,
            columns=chosen_columns(column),
            dates=dates,
            time_zone=time_zone,
            user=user,
            query_parameters=query_parameter or (),
            site=site,
        )
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in sorted(summary.accepted.items()))
    events = counted(sum(summary.accepted.values()), "event") + (f" ({kinds})" if kinds else "")
    if dry_run:
        say(f"Read {events}. Nothing was added.")
    else:
        say(f"Added {events}. {summary.duplicates:,} were there already.")
    for file in summary.files:
        _print_file(file, "readable" if dry_run else "added")
    exit_if_rejected(summary)


def _print_file(file: FileSummary, added: str) -> None:
    fates = {added: file.added, "repeated": file.repeated, "rejected": file.rejected}
    fates |= {f"skipped ({reason})": count for reason, count in sorted(file.skipped.items())}
    told = "".join(f", {count:,} {fate}" for fate, count in fates.items() if count)
    say(f"{file.file} ({file.format or 'unknown'}): {counted(file.records, 'record')}{told}")
    for line in [
        *file.notes,
        *(msgspec.json.encode(event).decode() for event in file.first_events),
    ]:
        say(f"  {line[:400]}", dim=True)
