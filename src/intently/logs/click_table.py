"""Clicks or impressions in CSV or TSV."""

import re
from collections.abc import Iterator
from functools import partial

from intently.logs.click_log import read_log
from intently.logs.columns import count_familiar
from intently.logs.files import TextFile
from intently.logs.log_file import LogFile, Record
from intently.logs.look_ahead import refuse_pipe
from intently.logs.tables import HEADER_SEARCH_LINES, SEPARATORS, Table, column_key

_NEEDS = "a `query` column, or --column query=NAME"
_CONTROL = re.compile("[\x01-\x08]")


def recognises(file: LogFile) -> bool:
    """Generous, as `read` can say better what a table lacks."""
    text = file.head_text.replace("\0", "")  # UTF-16 gets as far as the advice on --encoding
    lines = [line for line in text.splitlines()[:HEADER_SEARCH_LINES] if line.strip()]
    if file.suffix in (".csv", ".tsv"):
        return True
    for separator in SEPARATORS:
        rows = [line[:2000].split(separator) for line in lines]
        is_even = len(rows) > 1 and len(rows[0]) > 1 and len(set(map(len, rows[:5]))) == 1
        if is_even and not _CONTROL.search(lines[0]):
            return True
        if any(
            count_familiar(list(map(column_key, row)), file.options.columns) > 1 for row in rows
        ):
            return True
    return False


def read(file: LogFile) -> Iterator[Record]:
    refuse_pipe(file)

    def opened(text: TextFile) -> Table:
        known = partial(count_familiar, chosen=file.options.columns)
        # A first row of unknown names is still the header, for the message that lists them.
        return Table(text, known, _NEEDS, lambda cells: cells if len(cells) > 1 else None)

    table = opened(file)
    file.notes.append(f"Cells are separated by {table.separator!r}.")
    return read_log(
        file,
        table.header,
        table.separator,
        lambda wanted, is_ahead: (
            opened(file.unwatched()).columns(wanted) if is_ahead else table.rows()
        ),
    )
