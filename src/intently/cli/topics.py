"""The command for the operator's topics."""

from pathlib import Path
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, AsJson, Data, Encoding, opened
from intently.cli.output import counted, print_json, say


def topics(
    taxonomy: Annotated[
        Path | None, typer.Option(help="Use this TOML file of topics and their words.")
    ] = None,
    train: Annotated[
        Path | None, typer.Option(help="Learn from these pages, each with a `topic`.")
    ] = None,
    directory: Annotated[
        Path | None, typer.Option(help="Use this table of `url` and `topic`.")
    ] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Return to the topics that are shipped.")
    ] = False,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """List the topics, or change them."""
    changes = taxonomy or train or directory or reset
    with opened(data) as intently:
        summary = (
            intently.set_topics(
                taxonomy=taxonomy, pages=train, directory=directory, reset=reset, encoding=encoding
            )
            if changes
            else intently.topics()
        )
    if as_json:
        print_json([summary])
        return
    for path in () if changes else summary.topics:
        say(path)
    sizes = {
        "topic": len(summary.topics),
        "labelled page": summary.labelled_pages,
        "directory row": summary.directory_rows,
    }
    say(", ".join(counted(size, noun) for noun, size in sizes.items()), err=not changes)
