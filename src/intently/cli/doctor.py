"""The command that looks an installation over."""

from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, Data
from intently.cli.output import say


def doctor(
    query: Annotated[str, typer.Option(help="What to ask each source.")] = "test",
    data: Data = DEFAULT_DATA,
) -> None:
    """Check the database, sources, models and settings."""
    from intently.service.doctor import examine

    is_wrong = False
    for subject, (state, text, advice) in examine(data, query):
        say(f"{state:8} {subject:9} {text}" + (f". {advice}" if advice else ""), bold=state != "ok")
        is_wrong |= state == "wrong"
    raise typer.Exit(int(is_wrong))
