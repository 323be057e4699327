"""Printing. Text from pages and logs is never read as markup or as terminal codes."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from intently.logs.writing import write_json_lines
from intently.records.imports import ImportSummary
from intently.records.replies import IndexSummary

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def say(text: str = "", *, bold: bool = False, dim: bool = False, err: bool = False) -> None:
    typer.secho(_CONTROL.sub(" ", text), bold=bold or None, dim=dim or None, err=err)


def print_json(records: Iterable[object]) -> None:
    """A line for each, in UTF-8 whatever the locale."""
    write_json_lines(sys.stdout.buffer, records)
    sys.stdout.buffer.flush()


def counted(number: int, noun: str) -> str:
    plural = noun + "es" if noun.endswith("ch") else re.sub("(?<=r)y$", "ie", noun) + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def progress_bars() -> "Progress":
    """On standard error, and only if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def progress_bar(doing: str, files: Iterable[Path]) -> Iterator[Callable[[int], None]]:
    with progress_bars() as bar:
        task = bar.add_task(
            doing, total=sum(file.stat().st_size for file in files if file.is_file())
        )
        yield lambda count: bar.advance(task, count)


def exit_if_rejected(summary: IndexSummary | ImportSummary) -> None:
    for problem in summary.first_problems:
        say(str(problem), err=True)
    if summary.rejected:
        place = f", listed in {summary.rejected_file}" if summary.rejected_file else ""
        say(f"{summary.rejected:,} rejected{place}", err=True)
        raise typer.Exit(1)
