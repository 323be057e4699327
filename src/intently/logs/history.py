"""Searches, trails and dwell from the visits in a browser's history."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from intently.behaviour.trails import INACTIVE_MS
from intently.errors import InputError
from intently.logs.files import FileError
from intently.logs.following import (
    NO_SEARCH,
    SEEN_AGAIN,
    OpenPages,
    Step,
    Trail,
    arrival,
    partial_search,
)
from intently.logs.links import NOT_WEB, safe_link, safe_title
from intently.logs.log_file import LogFile, Record, Translated, derived_id, record_of
from intently.logs.search_addresses import checked_query, is_way_out, parameters_at, query_in
from intently.records.events import YEAR_10000_MS, Dwell, Event
from intently.records.identity import normal_url, web_address

EARLIEST_MS = 10**11
RETITLED = "imported before, under another title"
UNSOURCED_MS = 2 * 60_000  # how soon after a search a link from nowhere is taken as its result


class PageView(NamedTuple):
    id: int
    time: int
    url: str
    title: str
    how: Literal["link", "direct", "again", "frame"]  # direct is typed, or from a bookmark or app
    source: int  # the view that led here, or 0
    is_redirected: bool
    milliseconds: int  # on the page, or 0 if that is not known
    term: str  # the query, where the browser knows that it was a search


def owner(file: LogFile) -> str:
    if file.options.user is None:
        raise FileError("it does not say whose it is: name the person with --user")
    return file.options.user


def records_of(file: LogFile, views: Iterable[PageView]) -> Iterator[Record]:
    """The views come in time order."""
    reader = _Reader(file)
    for view in views:
        try:
            yield record_of(0, reader.view(view), if_changed=RETITLED)
        except InputError as error:
            yield Record(0, error=f"visit {view.id}: {error}")


class _Reader:
    def __init__(self, file: LogFile) -> None:
        self._user, self._options, self._pages = owner(file), file.options, OpenPages()
        self._address = lru_cache(maxsize=4096)(self._read_address)
        self._results: Step | None = None  # while the latest page is one of results

    def view(self, view: PageView) -> Translated:
        time, pages = view.time, self._pages
        if not EARLIEST_MS < time < YEAR_10000_MS - INACTIVE_MS:
            raise InputError("its time is not a date")
        if view.how == "frame":
            return "frame or download"
        link, site, query, is_hop = self._address(view.url)
        results, self._results = self._results, None
        if not link:
            return NOT_WEB
        if query := query or checked_query(view.term):
            return self._search(view, site, query)
        if view.how == "again":
            if step := pages.get(link, time):
                pages.add(view.id, step, time)
            return SEEN_AGAIN
        before = pages.get(view.source, time) if view.how == "link" else None
        # Browsers note no source for a link that hides its referrer, as many results do.
        if view.how == "link" and not view.source and results:
            before = results if time - results.trail.last_sign <= UNSOURCED_MS else None
            self._results = before
        if before is None:
            return NO_SEARCH
        if view.is_redirected or is_hop or link == before.link:
            pages.add(view.id, before, time)
            return SEEN_AGAIN if link == before.link else "redirect"
        step = Step(before.trail, link)
        pages.add(view.id, step, time)
        pages.add(link, step, time)
        return self._opened(view, link, before)

    def _search(self, view: PageView, site: str, query: str) -> Translated:
        step, events = self._pages.get((site, query), view.time), []
        if step is None:
            events.append(search := partial_search(query, site, view.time, self._user))
            step = Step(Trail(search.id, view.time))
        self._pages.add((site, query), step, view.time)
        self._pages.add(view.id, step, view.time)
        self._results = step
        return events or SEEN_AGAIN

    def _opened(self, view: PageView, link: str, before: Step) -> list[Event]:
        """A stay may grow later, so its length is part of its id."""
        time, user, search = view.time, self._user, before.trail.search
        # A clicked page gets the id that a source would give it. A visit is known by its link.
        page = link if before.link else normal_url(link) or link
        name, title = derived_id(search, time, link, before.link), safe_title(view.title)
        events: list[Event] = [arrival(name, time, before, link, user, title=title, result=page)]
        if (stay := min(view.milliseconds, INACTIVE_MS)) > 0:
            name, seconds = derived_id(search, time, link, stay), stay / 1000
            events.append(
                Dwell(id=name, time=time, user=user, search=search, result=page, seconds=seconds)
            )
        return events

    def _read_address(self, address: str) -> tuple[str, str, str, bool]:
        """The link to keep, its site, its query, and whether it only leads on."""
        if (url := web_address(address)) is None:
            return "", "", "", False
        site, path, parameters = url.hostname.removeprefix("www."), url.pathname, url.search[1:]
        names = (*self._options.query_parameters, *parameters_at(site, path)) if parameters else ()
        query = query_in(parameters, names, self._options.encoding) if names else ""
        return safe_link(url), site, query, is_way_out(site, path)
