"""A table of clicks or impressions, whichever kind of file holds it."""

from collections.abc import Iterator, Sequence

from intently.logs.click_events import from_clicks, from_impressions
from intently.logs.click_rows import typed_rows
from intently.logs.columns import find_roles
from intently.logs.dates import Times
from intently.logs.log_file import LogFile, Record
from intently.logs.look_ahead import FIRST_IN, Reader, date_order, look_ahead


def read_log(
    file: LogFile, header: Sequence[str], separator: str, read: Reader
) -> Iterator[Record]:
    options, notes = file.options, file.notes
    roles = find_roles(header, options.columns)
    times = Times(options.time_zone, options.dates)
    notes += _described(header, roles, file)
    top_rank, examples = look_ahead(read, roles, options.dates is None)
    times.order = options.dates or date_order(examples)
    if times.order:
        notes.append(f"Dates have the {FIRST_IN[times.order]} first.")
    if top_rank == 0:
        notes.append("Ranks count from 0.")
    rows = typed_rows(read(roles.values(), False), header, separator, roles, times, options.user)
    if "clicked" in roles:
        return from_impressions(rows, top_rank, notes)
    return from_clicks(rows, top_rank)


def _described(header: Sequence[str], roles: dict[str, int], file: LogFile) -> Iterator[str]:
    yield "Columns: " + ", ".join(f"{role}={header[n]}" for role, n in roles.items())
    if unused := [name for n, name in enumerate(header) if name and n not in roles.values()]:
        yield f"Not used (see --column): {', '.join(unused)}"
    if "clicked" in roles:
        yield "Each row is a result that was shown."
    elif roles.keys() & {"url", "result"}:
        yield "Each row with a result is a click, as no column says `clicked`."
    else:
        yield "Each row is a search without a click, as no column holds a result."
    if not (roles.keys() & {"user", "session"} or file.options.user):
        yield "No column holds the user, so no profile is learned: see --user."
    if roles.keys() & {"time", "date"}:
        yield f"Times without a zone are in {file.options.time_zone}."
    else:
        yield "No column holds the time: events get that of their first import, and equal rows count once."
