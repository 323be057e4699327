"""Events from browsers. A token speaks for one search and its searcher, and for nothing else."""

import threading
from typing import Any

import msgspec
from litestar import Response, post
from litestar.exceptions import PermissionDeniedException
from litestar.params import RawBody

from intently.errors import InputError
from intently.logs.native import parse_as
from intently.records.events import Search
from intently.records.replies import Receipt
from intently.service.search_detail import stored_episode
from intently.web import failures
from intently.web.guards import listed_origin, within_browser_limit
from intently.web.site import AnyRequest, site_of
from intently.web.writers import as_a_writer

REPORTABLE = ("click", "dwell", "pointer", "shown", "visit")
MOST_EVENTS, MOST_BYTES, MOST_FOR_A_SEARCH = 20, 64_000, 500
LONGEST = {"id": 64, "view": 64, "url": 2048, "referrer": 2048, "title": 200, "excerpt": 300}
# Any page may read the answer, so that one on an unlisted site can say why it was refused.
READABLE = {"Access-Control-Allow-Origin": "*"}
_COUNTING = threading.Lock()


class Report(msgspec.Struct):
    token: str
    events: list[dict[str, Any]]


def _explain(request: AnyRequest, error: Exception) -> Response[Any]:
    reply = failures.explain(request, error)
    reply.headers.update(READABLE)
    return reply


@post(
    "/track",
    status_code=200,
    guards=[within_browser_limit, listed_origin],
    request_max_body_size=MOST_BYTES,
    response_headers=READABLE,
    exception_handlers=dict.fromkeys(failures.HANDLERS, _explain),
)
@as_a_writer
def track(request: AnyRequest, body: RawBody) -> Receipt:
    if request.headers.get("sec-gpc") == "1":
        return Receipt(0, 0, [])
    site, report = site_of(request), parse_as(body, Report)
    search = site.home.tokens.search_of(report.token)
    if search is None:
        raise PermissionDeniedException("`token` is not valid, or has expired")
    _check(report.events)
    with _COUNTING:
        episode = stored_episode(site.home, search)
        earlier = sum(event.untrusted for event in episode.interactions)
        if earlier + len(report.events) > MOST_FOR_A_SEARCH:
            raise InputError(f"a search takes at most {MOST_FOR_A_SEARCH} events from browsers")
        return site.intently.record(_vouched(event, episode.search) for event in report.events)


def _check(events: list[dict[str, Any]]) -> None:
    if len(events) > MOST_EVENTS or any(event.get("type") not in REPORTABLE for event in events):
        raise InputError(f"`events` takes at most {MOST_EVENTS} of: {', '.join(REPORTABLE)}")
    for event in events:
        if not event.get("id"):
            raise InputError("an event needs an `id`")
        for name, longest in LONGEST.items():
            if not isinstance(text := event.get(name, ""), str) or len(text) > longest:
                raise InputError(f"`{name}` takes text of at most {longest} characters")


def _vouched(event: dict[str, Any], search: Search) -> dict[str, Any]:
    if event["type"] == "visit":
        # A result's page goes by the result's name, or after a redirect it would count as a second page.
        opened = event.pop("result", None)
        event |= next(({"url": r.url or r.id} for r in search.results if r.id == opened), {})
    about = {"search": search.id, "user": None, "session": None, "untrusted": True, "time": None}
    return event | about | {"id": f"{search.id}-b{event['id']}"}
