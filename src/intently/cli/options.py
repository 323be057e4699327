"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intently.errors import InputError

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


Many = list[str] | None


def pairs(option: str, written: Many) -> list[tuple[str, str | None]]:
    for pair in written or ():
        if "=" not in pair:
            raise InputError(f"{option} {pair!r} needs an equals sign")
    return [
        (name, value or None) for name, _, value in (pair.rpartition("=") for pair in written or ())
    ]


def opened(data: Path) -> "Intently":
    from intently.service.intently import Intently

    return Intently(data)
