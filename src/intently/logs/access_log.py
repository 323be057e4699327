"""Searches, clicks and trails from a web server's access log."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from intently.behaviour.trails import INACTIVE_MS
from intently.errors import InputError
from intently.logs.access_lines import (
    LINE,
    Visitor,
    is_robot,
    minute_of,
    percent_escaped,
    visitor_of,
)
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
from intently.logs.links import LONGEST_LINK, safe_target
from intently.logs.log_file import LogFile, Record, Translated, derived_id, record_of
from intently.logs.search_addresses import USUAL_PARAMETERS, engine_at, query_in
from intently.records.addresses import site_of
from intently.records.events import Event
from intently.records.identity import web_address

LONGEST_LINE = 50_000  # servers refuse a request line or a header over about 8,000
_ASSETS = {
    "css", "js", "mjs", "map", "json", "xml", "txt", "rss", "atom", "webmanifest", "wasm",
    "ico", "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "bmp", "woff", "woff2",
    "ttf", "otf", "eot", "mp3", "mp4", "webm", "ogg", "m3u8", "m4s",
}  # fmt: skip
_WHILE_TYPING = re.compile(r"suggest|complete|typeahead", re.IGNORECASE)
_SCRIPTS = ("/api/", "/wp-json/", "/wp-admin/admin-ajax", "/graphql", "/_next/", "/cdn-cgi/")
_LINK = re.compile(r"https?://([^/?#]*)([^#]*)", re.IGNORECASE)
_NO_REFERRERS = "Lines without a referrer and a user agent give searches only, robots' included."


def recognises(file: LogFile) -> bool:
    return any(map(LINE.match, file.head_text.splitlines()[:20]))


def read(file: LogFile) -> Iterator[Record]:
    """No record carries its text, and no error quotes it: a line holds an address."""
    reader = _Reader(file)
    for number, line in file.lines():
        if not line.isascii():
            file.check(line, number)
        try:
            if len(line) > LONGEST_LINE:
                raise InputError(f"the line is over {LONGEST_LINE:,} characters")
            if fields := LINE.match(line):
                yield record_of(number, reader.request(*fields.groups()))
            elif line.strip():
                raise InputError("the line is in neither the combined nor the common log format")
        except InputError as error:
            yield Record(number, error=str(error))


class _Reader:
    def __init__(self, file: LogFile) -> None:
        options, self._notes = file.options, file.notes
        self._names, self._encoding = options.query_parameters or USUAL_PARAMETERS, options.encoding
        self._origin = _origin(options.site) if options.site else ""
        self._site = site_of(self._origin)
        self._learned_site = ""
        self._visitor = lru_cache(maxsize=4096)(partial(visitor_of, key=file.key))
        self._pages, self._start = OpenPages(), 0
        file.notes.append(f"Queries are in the parameters {', '.join(self._names)}.")
        if not self._origin:
            file.notes.append("Links have no host unless the log names it: see --site.")

    def request(
        self, start: str, minute: str, second: str, zone: str, request: str, status: str,
        referrer: str | None, agent: str | None,
    ) -> Translated:  # fmt: skip
        time = minute_of(minute, zone) + int(second) * 1000
        self._start = self._start or time
        if agent is None:
            if _NO_REFERRERS not in self._notes:
                self._notes.append(_NO_REFERRERS)
        elif is_robot(agent):
            return "robot"
        if not request.startswith("GET "):
            return "not a GET"
        if status not in ("200", "304"):
            return "error" if status >= "400" else "redirect or part of a page"
        target = request[4:].partition(" HTTP/")[0]
        if not target.startswith("/"):
            target = _split(target)[1]
        if target.partition("?")[0].rpartition(".")[2].lower() in _ASSETS:
            return "asset"
        if "\\" in target:
            target = percent_escaped(target)
        path, _, parameters = target.partition("?")
        query = query_in(parameters, self._names, self._encoding) if parameters else ""
        if _WHILE_TYPING.search(path) if query else path.startswith(_SCRIPTS):
            return "asset"
        who = self._visitor(start, agent or "")
        if self._site and who.site not in ("", self._site):
            return "another site"
        return self._page(who, time, target, query, referrer or "")

    def _page(self, who: Visitor, time: int, target: str, query: str, referrer: str) -> Translated:
        path, events = target.partition("?")[0], list[Event]()
        before, asked_at, asked = self._source(who, time, referrer, events)
        # Some sites hand the query on to each result, to highlight it.
        is_result = before and query == asked and path != asked_at and not path.startswith(_SCRIPTS)
        if query and not is_result:
            key = (who, path, query)
            step = self._pages.get(key, time) or self._search(who, time, path, query, events)
            self._pages.add(key, step, time)
            return events or SEEN_AGAIN
        if before is None:
            return NO_SEARCH
        page = safe_target(target.replace(who.address, "-") if len(who.address) > 6 else target)
        link = ((self._origin or (who.site and f"https://{who.site}")) + page)[:LONGEST_LINK]
        search = before.trail.search
        self._pages.add((who, target), Step(before.trail, link), time)
        if link == before.link:
            return events or SEEN_AGAIN
        # Without the link in the id, another `--site` cannot add the same click again.
        name = derived_id(search, time, target, referrer)
        events.append(arrival(name, time, before, link, who.user, who.session))
        return events

    def _source(
        self, who: Visitor, time: int, referrer: str, events: list[Event]
    ) -> tuple[Step | None, str, str]:
        """The step of a trail that the referrer names, with its path and its query."""
        host, target = _split(percent_escaped(referrer) if "\\" in referrer else referrer)
        site = site_of(host) if host else ""
        is_ours = site in (self._site, who.site, self._learned_site)
        if not site or (not is_ours and (self._site or engine_at(site))):
            return None, "", ""
        if is_ours and (step := self._pages.get((who, target), time)):
            return step, "", ""
        path, _, parameters = target.partition("?")
        try:
            query = query_in(parameters, self._names, self._encoding) if parameters else ""
        except InputError:  # its own line was rejected
            query = ""
        if not query:
            return None, "", ""
        step = self._pages.get((who, path, query), time)
        if step:  # this visitor did ask us for that page, so the host is one of our names
            self._learned_site = site
        elif time - self._start <= INACTIVE_MS and (
            is_ours or not (self._learned_site or who.site)
        ):
            # The search may be in the file before. If the host is in doubt, the click waits for it.
            step = self._search(who, time, path, query, events if is_ours else [])
            if is_ours:
                self._pages.add((who, path, query), step, time)
        return step, path, query

    def _search(self, who: Visitor, time: int, path: str, query: str, events: list[Event]) -> Step:
        query = query.replace(who.address, "-") if len(who.address) > 6 else query
        events.append(search := partial_search(query, who.site + path, time, who.user, who.session))
        return Step(Trail(search.id, time))


def _split(link: str) -> tuple[str, str]:
    """The host, and the path with its parameters."""
    parts = _LINK.match(link)
    if parts is None:
        return "", "/"
    return parts[1], parts[2] if parts[2].startswith("/") else "/" + parts[2]


def _origin(site: str) -> str:
    if url := web_address(site if "://" in site else f"https://{site}"):
        return url.origin
    raise FileError(f"--site {site!r} is not an address such as https://example.org")
