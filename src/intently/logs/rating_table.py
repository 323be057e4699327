"""Answers to the ten-factor survey, in CSV or TSV."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from intently.errors import InputError
from intently.logs.cells import EMPTY, identifier, rank
from intently.logs.columns import USUAL_NAMES
from intently.logs.dates import Times
from intently.logs.files import FileError, TextFile
from intently.logs.log_file import LogFile, Record, derived_id
from intently.logs.look_ahead import date_order, look_ahead, refuse_pipe
from intently.logs.tables import Table, column_key, too_many_cells
from intently.records.events import MAX_QUERY_CHARACTERS, Factor, Search, Survey
from intently.records.surveys import FACTORS, NEEDED, RATED_ONLY, check_ratings

LEAST_FACTORS = 4  # by which a table is known
_NAMES: dict[str, list[str]] = {
    **{str(f): [column_key(f + name), f.lower(), column_key(name)] for f, name in FACTORS.items()},
    "search": ["search", *USUAL_NAMES["search"]],
    **{role: USUAL_NAMES[role] for role in ("user", "query", "time", "date")},
}


class Row(Struct):
    line: int
    text: str
    ratings: dict[Factor, int] = {}
    user: str | None = None
    search: str | None = None
    query: str | None = None
    time: int | None = None
    error: str = ""


def rating_in(cell: str) -> Any:
    """What is no whole number stays text, for `check_ratings` to refuse."""
    with suppress(ValueError):
        return rank(cell)
    return cell


def _roles(keys: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    roles: dict[str, int] = {}
    for role, usual in _NAMES.items():
        names = [column_key(chosen[role.lower()])] if role.lower() in chosen else usual
        free = [keys.index(n) for n in names if n and n in keys]
        if free := [place for place in free if place not in roles.values()]:
            roles[role] = free[0]
    return roles


def _table(file: TextFile, chosen: Mapping[str, str], least: int = 1) -> Table:
    def factors(keys: Sequence[str]) -> int:
        count = len(_roles(keys, chosen).keys() & FACTORS.keys())
        return count if count >= least else 0

    return Table(file, factors, "the columns F1 to F7, or the factors' names")


def recognises(file: LogFile) -> bool:
    with suppress(FileError):
        return bool(_table(file.unwatched(), file.options.columns, LEAST_FACTORS))
    return False


def _checked_roles(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    keys = list(map(column_key, header))
    roles = _roles(keys, chosen)
    for role, name in chosen.items():
        if name and role not in map(str.lower, roles):
            raise FileError(f"--column {role}={name}: there is no such role, or no such column")
    if missing := [f"{f} ({FACTORS[f]})" for f in NEEDED if f not in roles]:
        raise FileError(f"no column holds {', '.join(missing)}: see --column")
    if twice := [header[n] for n in roles.values() if keys.count(keys[n]) > 1]:
        raise FileError(f"more than one column is named `{twice[0]}`")
    return roles


def rows(file: LogFile) -> Iterator[Row]:
    refuse_pipe(file)
    options = file.options
    table = _table(file, options.columns)
    roles, width = _checked_roles(table.header, options.columns), len(table.header)
    file.notes.append("Columns: " + ", ".join(f"{r}={table.header[n]}" for r, n in roles.items()))
    _, dates = look_ahead(
        lambda wanted, _: _table(file.unwatched(), options.columns).columns(wanted),
        roles,
        options.dates is None,
    )
    times = Times(options.time_zone, options.dates or date_order(dates))
    for line, cells in table.rows():
        row = Row(line, table.separator.join(cells), user=options.user)
        try:
            if fault := too_many_cells(cells, width, table.separator):
                raise InputError(fault)
            _fill(row, {role: cells[n] for role, n in roles.items() if n < len(cells)}, times)
        except InputError as error:
            row.error = str(error)
        yield row


def _fill(row: Row, cells: dict[str, str], times: Times) -> None:
    row.ratings = {f: rating_in(cells[f]) for f in FACTORS if cells.get(f, "") not in EMPTY}
    check_ratings(row.ratings)
    clock, day, row.query = cells.get("time", ""), cells.get("date", ""), cells.get("query") or None
    try:
        if len(cells.get(role := "query", "")) > MAX_QUERY_CHARACTERS:
            raise ValueError(f"is over {MAX_QUERY_CHARACTERS:,} characters")
        row.user = identifier(cells.get(role := "user", "")) or row.user
        row.search = identifier(cells.get(role := "search", ""))
        role = "time" if clock else "date"
        row.time = times.milliseconds(clock or day, clock and day) if clock or day else None
    except ValueError as reason:
        raise InputError(f"`{role}` {cells[role][:60]!r} {reason}") from None


def read(file: LogFile) -> Iterator[Record]:
    seen, cites = Counter[str](), False
    for row in rows(file):
        if row.error:
            yield Record(row.line, (), row.text, row.error)
            continue
        content = derived_id(row.user, row.search, row.query, row.time, row.ratings)
        seen[content] += 1  # two people may well give the same answers
        key = f"{content}-{seen[content]}"
        cited = row.search or f"{RATED_ONLY}-{key}"
        about: dict[str, Any] = {"user": row.user, "time": row.time}
        survey = Survey(id=f"survey-{key}", search=cited, ratings=row.ratings, **about)
        stand_in = Search(
            id=cited, query=row.query, context=RATED_ONLY, results=[], partial=True, **about
        )
        cites |= bool(row.search)
        yield Record(row.line, (survey,) if row.search else (stand_in, survey), row.text)
    if cites:
        file.notes.append("A row with a search's id counts once that search is in the log.")
