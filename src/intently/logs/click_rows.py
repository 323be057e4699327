"""The rows of a click table, checked and typed."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from msgspec import Struct

from intently.logs.cells import EMPTY, flag, identifier, rank, seconds
from intently.logs.columns import USUAL_NAMES, in_milliseconds
from intently.logs.dates import Times
from intently.logs.log_file import Record, derived_id
from intently.logs.tables import too_many_cells
from intently.records.events import MAX_ID_CHARACTERS, MAX_QUERY_CHARACTERS

Cells = Iterator[tuple[int, list[str]]]  # each row's line and cells


class Row(Struct, array_like=True, gc=False):
    line: int
    text: str
    search: str
    user: str | None
    session: str | None
    query: str
    time: int | None = None
    rank: int | None = None
    result: str | None = None
    url: str = ""
    title: str = ""
    snippet: str = ""
    clicked: bool = False
    dwell: float | None = None
    error: str = ""


def typed_rows(
    rows: Cells,
    header: Sequence[str],
    separator: str,
    roles: dict[str, int],
    times: Times,
    default_user: str | None,
) -> Iterator[Row | Record]:
    """A Record is a row that belongs to no search. A bad Row's search is known."""
    width = len(header)
    pick = itemgetter(*(roles.get(role, -1) for role in USUAL_NAMES))
    padding, has_time = [""] * (width + 1), "time" in roles or "date" in roles
    in_ms = "dwell" in roles and in_milliseconds(header[roles["dwell"]])
    timed: tuple[str, str] | None = None
    keyed: object = None
    time, search = None, ""
    for line, cells in rows:
        text = separator.join(cells)
        if len(cells) > width and (error := too_many_cells(cells, width, separator)):
            yield Record(line, (), text, error)
            continue
        cells += padding
        who, visit, query, clock, day, given, place, url, key, title, snippet, clicked, dwell = (
            pick(cells)
        )
        if not query or query == "-":  # AOL's mark for a query that was taken out
            yield Record(line, skipped="no query")
            continue
        row, role = None, "query"
        try:
            if len(query) > MAX_QUERY_CHARACTERS:
                raise ValueError(f"is over {MAX_QUERY_CHARACTERS:,} characters")
            role = "user"
            user = identifier(who) or default_user
            role = "session"
            session = identifier(visit) if visit else None
            role = "search"
            own_id = identifier(given) if given else None
            if own_id and keyed != (keyed := (user, session, query, own_id)):
                search = derived_id("table", user, session, query, own_id)
            row = Row(line, text, search, user, session, query) if own_id else None
            if has_time and timed != (clock, day):
                role = "time" if clock or "date" not in roles else "date"
                if not (clock or day):
                    raise ValueError("is empty")
                time, timed = times.milliseconds(clock or day, clock and day), (clock, day)
            if row is None:
                if keyed != (keyed := (user, session, query, time)):
                    search = derived_id("table", user, session, query, time)
                row = Row(line, text, search, user, session, query)
            row.time, row.title, row.snippet = time, title, snippet
            if url not in EMPTY:
                row.url = url
            role = "result"
            row.result = (key and identifier(key)) or row.url[:MAX_ID_CHARACTERS] or None
            role = "rank"
            row.rank = rank(place)
            role = "clicked"
            row.clicked = flag(clicked) if "clicked" in roles else row.result is not None
            if row.clicked and row.result is None:
                raise ValueError("is a click, but the row names no result")
            if dwell and row.clicked:
                role = "dwell"
                row.dwell = seconds(dwell, 1000 if in_ms else 1)
        except ValueError as reason:
            error = f"`{header[roles[role]]}` {cells[roles[role]][:60]!r} {reason}"
            if role == "time" and day:
                error += f" (`{header[roles['date']]}` is {day[:60]!r})"
            if row is None:
                yield Record(line, (), text, error)
                continue
            row.error = error
        yield row
