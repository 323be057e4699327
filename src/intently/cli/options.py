"""Options that several commands share."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intently.errors import InputError
from intently.records.imports import DateOrder

if TYPE_CHECKING:
    from intently.service.intently import Intently

DEFAULT_DATA = Path("intently-data")

Data = Annotated[
    Path,
    typer.Option(envvar="INTENTLY_DATA", metavar="DIR", help="The data folder; made if absent."),
]
Encoding = Annotated[str, typer.Option(help="The files' encoding, such as windows-1252.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Date = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A day, in UTC.")]
Dates = Annotated[DateOrder | None, typer.Option(help="How to read 03/04/2026.")]
TimeZone = Annotated[str, typer.Option(help="Of a table's times that have none.")]
Many = list[str] | None
ExtraSources = Annotated[
    Many,
    typer.Option(metavar="KIND[=URL]", help="Also ask this, such as wikipedia or searxng=URL."),
]


def pairs(
    option: str, written: Many, split: Callable[[str, str], tuple[str, str, str]] = str.rpartition
) -> Iterator[tuple[str, str | None]]:
    for pair in written or ():
        name, sign, value = split(pair, "=")
        if not sign:
            raise InputError(f"{option} {pair!r} needs an equals sign")
        yield name, value or None


def chosen_columns(written: Many) -> dict[str, str]:
    """From each `--column ROLE=NAME`. Only the name can hold another equals sign."""
    chosen = pairs("--column", written, str.partition)
    return {role.strip().lower(): name or "" for role, name in chosen}


def opened(data: Path) -> "Intently":
    from intently.service.intently import Intently

    return Intently(data)
