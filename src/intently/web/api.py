"""The JSON API under /v1/."""

from typing import Annotated
from urllib.parse import unquote

from litestar import Router, get, post
from litestar.params import FromPath, FromQuery, QueryParameter, RawBody

from intently.logs.native import parse_rank_request
from intently.records.events import MAX_QUERY_CHARACTERS, Event
from intently.records.replies import RankReply, RankRequest, Receipt, SearchDetail, SearchReply
from intently.web.guards import api_key_given
from intently.web.site import AnyRequest, site_of


# On the event loop: the work is short and holds the interpreter, so a thread would only add to it.
@post("/rank", status_code=200, sync_to_thread=False, opt={"body": RankRequest})
def rank(request: AnyRequest, body: RawBody) -> RankReply:
    """Order and group your engine's results."""
    return site_of(request).home.ranker.rank(parse_rank_request(body))


@get("/search", sync_to_thread=True)
def search(
    request: AnyRequest,
    q: Annotated[str, QueryParameter(min_length=1, max_length=MAX_QUERY_CHARACTERS)],
    user: FromQuery[str | None] = None,
    session: FromQuery[str | None] = None,
    context: FromQuery[str | None] = None,
    record: FromQuery[bool] = True,
    group: FromQuery[bool] = True,
) -> SearchReply:
    """Search, then order and group what was found."""
    about = {"user": user or None, "session": session or None, "context": context or None}
    return site_of(request).intently.search(q, record=record, group=group, **about)


@post("/events", status_code=200, sync_to_thread=True, opt={"body": list[Event]})
def events(request: AnyRequest, body: RawBody) -> Receipt:
    """Add events, as an array or as JSON Lines. The reply comes once they are on disk."""
    return site_of(request).intently.record(body)


@get("/searches/{id:path}", sync_to_thread=True)
def search_detail(request: AnyRequest, id: FromPath[str]) -> SearchDetail:
    """One search and its interactions."""
    # The router tidies the slashes in `id`, but an id is opaque text.
    exact = request.scope["raw_path"].partition(b"?")[0].partition(b"/searches/")[2]
    return site_of(request).intently.search_detail(unquote(exact))


@get("/healthz")
async def healthz() -> dict[str, str]:
    """Answers once the server is ready to rank."""
    return {"status": "ok"}


api = Router(
    "/v1",
    route_handlers=[rank, search, events, search_detail],
    guards=[api_key_given],
    security=[{"key": []}],
)
