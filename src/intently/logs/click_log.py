"""A table of clicks or impressions, whichever kind of file holds it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from intently.logs.cells import EMPTY, is_zero
from intently.logs.click_events import from_clicks, from_impressions
from intently.logs.click_rows import Cells, typed_rows
from intently.logs.columns import find_roles
from intently.logs.dates import Times, possible_orders
from intently.logs.files import FileError
from intently.logs.log_file import LogFile, Record
from intently.records.imports import DateOrder

# Given the columns that matter, and whether it is only a look ahead.
Reader = Callable[[Collection[int], bool], Cells]
_FIRST = {"dmy": "day", "mdy": "month"}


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
        notes.append(f"Dates have the {_FIRST[times.order]} first.")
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


_Examples = dict[tuple[DateOrder, ...], tuple[int, str]]  # the first line and date of each kind


def look_ahead(read: Reader, roles: dict[str, int], for_dates: bool) -> tuple[int, _Examples]:
    """What any one row may settle for all the others: the top rank, and the order in dates."""
    dates = [roles[role] for role in ("time", "date") if role in roles and for_dates]
    results = [roles[role] for role in ("url", "result") if role in roles]
    rank, top_rank, last = roles.get("rank"), 1, ""
    examples: _Examples = {}
    wanted = dates if rank is None else [*dates, rank, *results]
    with suppress(FileError):  # the real reading reports it, after the rows before it
        for line, cells in read(wanted, True) if wanted else ():
            for n in dates:
                if cells[n] != last and (orders := possible_orders(last := cells[n])):
                    examples.setdefault(orders, (line, last))
            if top_rank and rank is not None and is_zero(cells[rank]):
                top_rank = int(all(cells[n] in EMPTY for n in results))
    return top_rank, examples


def date_order(examples: _Examples) -> DateOrder | None:
    shown = [(orders[0], *example) for orders, example in examples.items() if len(orders) == 1]
    advice = "give --dates dmy or --dates mdy"
    if len(shown) == 2:
        told = [
            f"{text[:60]!r} on line {line} has the {_FIRST[o]} first" for o, line, text in shown
        ]
        raise FileError(f"{told[0]}, but {told[1]}: {advice}", shown[1][1])
    if examples and not shown:
        [(line, text)] = examples.values()
        raise FileError(f"{text[:60]!r} could have the day or the month first: {advice}", line)
    return shown[0][0] if shown else None
