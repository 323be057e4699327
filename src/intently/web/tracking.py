"""Events from browsers. A token speaks for one search and its searcher, and for nothing else."""

from typing import Any

import msgspec
from litestar import post
from litestar.exceptions import PermissionDeniedException
from litestar.params import RawBody

from intently.errors import InputError
from intently.records.replies import Receipt
from intently.web.guards import within_browser_limit
from intently.web.site import AnyRequest, site_of

REPORTABLE = ("click", "dwell", "shown")
MOST_EVENTS, MOST_BYTES = 20, 64_000


class Report(msgspec.Struct):
    token: str
    events: list[dict[str, Any]]


@post(
    "/track",
    status_code=200,
    sync_to_thread=True,
    guards=[within_browser_limit],
    request_max_body_size=MOST_BYTES,
)
def track(request: AnyRequest, body: RawBody) -> Receipt:
    site = site_of(request)
    try:
        report = msgspec.json.decode(body, type=Report)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(str(error)) from None
    search = site.home.tokens.search_of(report.token)
    if search is None:
        raise PermissionDeniedException("`token` is not valid, or has expired")
    if len(report.events) > MOST_EVENTS or any(
        e.get("type") not in REPORTABLE for e in report.events
    ):
        raise InputError(f"`events` takes at most {MOST_EVENTS} of: {', '.join(REPORTABLE)}")
    vouched = {"search": search, "user": None, "session": None, "untrusted": True, "time": None}
    return site.intently.record(
        event | vouched | {"id": f"{search}-b{event.get('id')}"} for event in report.events
    )
