"""Commands that take data out: export, backup and publish."""

from pathlib import Path
from typing import Annotated, Any

import typer

from intently.cli.options import DEFAULT_DATA, Data, opened
from intently.cli.output import counted, say
from intently.records.exports import Budget, ExportFormat, Release

Output = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
]
_USUAL = Budget()


def export(
    format: Annotated[
        ExportFormat, typer.Option(help="Events, or with qrels and quepid, judgments.")
    ] = "native",
    output: Output = None,
    user: Annotated[str | None, typer.Option(help="Only this user's events.")] = None,
    context: Annotated[str | None, typer.Option(help="Judge this context's searches.")] = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Write every event, by default as JSON Lines, or judgments made from the clicks."""
    from intently.service.exporting import queries_file

    with opened(data) as intently:
        summary = intently.export_file(output, format=format, user=user, context=context)
    if summary is None:
        return
    judgments, queries = counted(summary.judgments, "judgment"), counted(summary.queries, "query")
    say(f"{judgments} for {queries}.", err=True)
    if count := summary.too_little_evidence:
        say(f"Left out: {counted(count, 'query')} with too few views of a result list.", err=True)
    if count := summary.other_contexts:
        say(f"Left out: {counted(count, 'query')} in other contexts; see --context.", err=True)
    if output and format == "qrels":
        say(f"The queries are in {queries_file(output)}.", err=True)


def backup(
    destination: Annotated[Path, typer.Argument(metavar="DEST", help="A folder to create.")],
    data: Data = DEFAULT_DATA,
) -> None:
    """Copy the data folder, even while it is being served."""
    with opened(data) as intently:
        intently.backup(destination)
    say(f"Backed up {data} to {destination}. To use the copy, pass it as --data.")


def publish(
    output: Output = None,
    epsilon: Annotated[float, typer.Option(help="Lower is more private.")] = _USUAL.epsilon,
    delta: Annotated[float, typer.Option(help="Keep it well below 1 / people.")] = _USUAL.delta,
    per_person: Annotated[
        int, typer.Option(help="Queries, and query-click pairs, taken from each person.")
    ] = _USUAL.per_person,
    users_only: Annotated[
        bool, typer.Option("--users-only", help="Leave out anonymous sessions.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="State the terms. Read and spend nothing.")
    ] = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Write frequent queries and query-click pairs as CSV, with differential privacy."""
    from intently.logs.writing import write_csv
    from intently.service import exporting

    options: dict[str, Any] = {"epsilon": epsilon, "delta": delta, "per_person": per_person}
    with opened(data) as intently:
        if dry_run:
            release = intently.publish(dry_run=True, **options)
        else:
            # Opened first, so that a bad path costs no budget.
            with exporting.output(intently.installation, output) as stream:
                release = intently.publish(users_only=users_only, **options)
                rows = ((item.query, item.result, item.people) for item in release.items)
                write_csv(stream, ("query", "result", "people"), rows)
    for line in (_outcome(release, dry_run), *_terms(release, users_only)):
        say(line, err=True)


def _outcome(release: Release, dry_run: bool) -> str:
    if dry_run:
        return "A dry run: nothing was read, released or spent."
    if not release.items:
        return "The log is too small to release anything. The budget was spent all the same."
    pairs = sum(bool(item.result) for item in release.items)
    queries = counted(len(release.items) - pairs, "query")
    return f"Released {queries} and {counted(pairs, 'query-click pair')}, with noisy counts."


def _terms(release: Release, users_only: bool) -> list[str]:
    person, spent = "user" if users_only else "user or anonymous session", release.spent
    return [
        f"An item needs about {release.people_needed:,} people.",
        f"Privacy for each {person}: ε = {release.epsilon:g}, δ = {release.delta:g}.",
        f"Searches with no {person} are left out.",
        f"Spent so far, in {counted(spent.releases, 'release')}:"
        f" ε = {spent.epsilon:g}, δ = {spent.delta:g}.",
    ]
