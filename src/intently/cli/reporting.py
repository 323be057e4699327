"""The command that writes the dashboard as a file."""

from pathlib import Path
from typing import Annotated

import typer

from intently.cli.options import DEFAULT_DATA, Data, Date, opened
from intently.cli.output import say
from intently.errors import InputError
from intently.logs.writing import whole_file


def report(
    file: Annotated[Path, typer.Argument(metavar="FILE.html")],
    first: Date = None,
    last: Date = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Write the dashboard as one self-contained file."""
    from intently.service.dashboard import span_of
    from intently.service.learning import is_up_to_date
    from intently.web import dashboard_view

    if file.suffix.lower() not in (".html", ".htm"):  # so that a slip cannot overwrite a log
        raise InputError(f"{file}: the name must end in .html")
    span = span_of(first and first.date(), last and last.date())
    with opened(data) as intently, whole_file(file) as stream:
        if not is_up_to_date(intently.installation):
            intently.learn()
        stream.write(dashboard_view.report(intently.installation, span).encode())
    say(f"Wrote {file}. It holds people's queries, so share it with care.")
