"""Printing. Text from pages and logs is never read as markup or as terminal codes."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from intently.logs.writing import write_json_lines
from intently.records.imports import ImportSummary
from intently.records.replies import GoalReport, IndexSummary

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


@contextmanager
def progress_bar(doing: str, files: Iterable[Path]) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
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


def print_goal_report(report: GoalReport) -> None:
    say(report.query, bold=True)
    say(
        f"{counted(report.searches, 'search')}, {counted(report.feedback_sessions, 'feedback session')}"
    )
    if report.kind:
        say(f"{report.kind.capitalize()}; click entropy {report.click_entropy:.2f} bits")
    say()
    width = max((len(goal.label) for goal in report.goals), default=0)
    for goal in report.goals:
        size = counted(len(goal.results), "result")
        say(f"{goal.share:5.0%}  {goal.label:{width}}  {size:>11}  {', '.join(goal.keywords)}")
    if not report.goals:
        say("No separate goals.")
    if scores := report.scores:
        say()
        say(
            f"AP {scores.ap:.3f}  VAP {scores.vap:.3f}  Risk {scores.risk:.3f}  CAP {scores.cap:.3f}"
        )
    if report.cap_by_k:
        say("CAP by K: " + "  ".join(f"{k}: {cap:.3f}" for k, cap in report.cap_by_k.items()))
