"""A first pass over a table, for what must be known before any row is read."""

from collections.abc import Callable, Collection
from contextlib import suppress

from intently.logs.cells import EMPTY, is_zero
from intently.logs.click_rows import Cells
from intently.logs.dates import possible_orders
from intently.logs.files import FileError, TextFile
from intently.records.imports import DateOrder

# Given the columns that matter, and whether it is only a look ahead.
Reader = Callable[[Collection[int], bool], Cells]
FIRST_IN = {"dmy": "day", "mdy": "month"}
_Examples = dict[tuple[DateOrder, ...], tuple[int, str]]  # the first line and date of each kind


def refuse_pipe(file: TextFile) -> None:
    if not file.path.is_file():
        raise FileError("a table is read twice, which a pipe does not allow: save it as a file")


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
            f"{text[:60]!r} on line {line} has the {FIRST_IN[o]} first" for o, line, text in shown
        ]
        raise FileError(f"{told[0]}, but {told[1]}: {advice}", shown[1][1])
    if examples and not shown:
        [(line, text)] = examples.values()
        raise FileError(f"{text[:60]!r} could have the day or the month first: {advice}", line)
    return shown[0][0] if shown else None
