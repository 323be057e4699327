"""The command that makes up a log."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, Data, Date, opened
from intently.cli.output import counted, print_json, say
from intently.logs.writing import write_json_lines

FIRST_DAY = date(2026, 1, 1)  # not today, or a seed would give another log tomorrow


def simulate(
    searches: Annotated[int, typer.Option(min=1, max=10**10)] = 5000,
    users: Annotated[int, typer.Option(min=1, max=10**10)] = 200,
    days: Annotated[int, typer.Option(min=1, max=36_500)] = 30,
    first: Date = None,
    seed: Annotated[int, typer.Option(min=0, max=2**63, help="The same seed, the same log.")] = 0,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="In place of standard output.")
    ] = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Write a seeded log of simulated searchers, to import into a trial folder."""
    from intently.service import exporting
    from intently.service.simulating import simulated_log

    events = simulated_log(searches, users, days, first.date() if first else FIRST_DAY, seed)
    if output is None:
        print_json(events)
        return
    # The folder is opened only so that none of its own files can be overwritten.
    with opened(data) as intently, exporting.output(intently.installation, output) as stream:
        write_json_lines(stream, events)
    say(f"Wrote {counted(searches, 'simulated search')} to {output}.")
