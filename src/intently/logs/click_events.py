"""Rows of clicks, or of results shown, as events."""

from collections.abc import Iterable, Iterator
from math import inf

from intently.logs.click_rows import Row
from intently.logs.log_file import Record, derived_id
from intently.logs.row_groups import MAX_ROWS, by_search
from intently.records.events import Click, Dwell, Event, Result, Search

_NAME_THE_SEARCH = "name the column that tells searches apart with --column search=NAME"


def from_clicks(rows: Iterable[Row | Record], top_rank: int) -> Iterator[Record]:
    last = ""
    for row in rows:
        if isinstance(row, Record):
            yield row
        elif row.error:
            yield Record(row.line, (), row.text, row.error)
        else:
            events = _click(row, top_rank) if row.clicked else []
            if row.search != last:
                events.insert(0, _search(row, row.time, None))
            last = row.search
            yield Record(row.line, events, row.text)


def from_impressions(
    rows: Iterable[Row | Record], top_rank: int, notes: list[str]
) -> Iterator[Record]:
    gapped = 0
    for group in by_search(rows):
        if isinstance(group, Record):
            yield group
            continue
        own, count = group
        text = "\n".join([row.text for row in own])
        own.sort(key=lambda row: inf if row.rank is None else row.rank)
        if fault := _fault(own, count):
            yield Record(fault[0], (), text, fault[1], rows=count)
            continue
        ranks = {row.rank for row in own if row.rank is not None and row.result}
        has_gaps = bool(ranks) and max(ranks) - top_rank >= len(ranks)
        # Clicks alone, with ranks missing between them, are no list.
        is_list = not has_gaps or any(row.result and not row.clicked for row in own)
        gapped += has_gaps
        events = _listed(own, None if is_list else top_rank)
        yield Record(own[0].line, events, text, rows=count)
    if gapped:
        notes.append(
            f"Searches with ranks missing: {gapped:,}. If that is wrong, {_NAME_THE_SEARCH}."
        )


def _fault(rows: list[Row], count: int) -> tuple[int, str] | None:
    """Part of a list would teach the wrong skips, and would clash with the mended file."""
    if count > MAX_ROWS:
        return rows[0].line, f"one search has {count:,} rows: {_NAME_THE_SEARCH}"
    ranked: dict[int, Row] = {}
    for row in rows:
        if row.error:
            others = f", so all {count} rows of its search are left out" if count > 1 else ""
            return row.line, row.error + others
        if row.result and row.rank is not None:
            first = ranked.setdefault(row.rank, row)
            if first.result != row.result:
                clash = (
                    f"line {first.line} has another result at rank {row.rank} of the same search"
                )
                return row.line, f"{clash}: {_NAME_THE_SEARCH}"
    return None


def _listed(rows: list[Row], top_rank: int | None) -> list[Event]:
    """With a `top_rank`, the list is not known."""
    results: dict[str, Result] = {}
    clicks: dict[str, Event] = {}
    for row in rows:
        if row.result and not (row.clicked and row.result in results):
            results[row.result] = Result(row.result, row.url, row.title, row.snippet)
        if row.clicked:
            clicks |= {event.id: event for event in _click(row, top_rank)}
    time = min([row.time for row in rows if row.time], default=None)
    listed = list(results.values()) if top_rank is None else None
    return [_search(rows[0], time, listed), *clicks.values()]


def _search(row: Row, time: int | None, results: list[Result] | None) -> Search:
    return Search(
        id=row.search,
        time=time,
        user=row.user,
        session=row.session,
        query=row.query,
        results=results or [],
        partial=results is None,
    )


def _click(row: Row, top_rank: int | None) -> list[Event]:
    """Without a `top_rank` the search has its list, which says all that is known of the result."""
    is_lone, result = top_rank is not None, row.result or ""
    position = None if top_rank is None or row.rank is None else row.rank + 1 - top_rank
    click = Click(
        id=derived_id("click", row.search, result, row.time, position),
        time=row.time,
        user=row.user,
        session=row.session,
        search=row.search,
        result=result,
        position=position,
        url=row.url if is_lone else "",
        title=row.title if is_lone else "",
    )
    if row.dwell is None:
        return [click]
    dwell = Dwell(
        id=derived_id("dwell", click.id, row.dwell),
        time=row.time,
        user=row.user,
        session=row.session,
        search=row.search,
        result=result,
        seconds=row.dwell,
    )
    return [click, dwell]
