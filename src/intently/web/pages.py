"""The pages that people use."""

from secrets import token_urlsafe

from litestar import Response, Router, get
from litestar.params import FromQuery

from intently.errors import NotFoundError
from intently.logs.native import parse_rank_request
from intently.records.events import Shown
from intently.records.sources import SearchOptions
from intently.service.layout import arrange
from intently.service.searching import search
from intently.text.snippets import QueryMatcher
from intently.web.guards import within_browser_limit
from intently.web.rendering import render
from intently.web.signing import VISITOR_SECONDS
from intently.web.site import AnyRequest, site_of

COOKIE = "intently"
OPEN_IN_A_GROUP, OPEN_IN_A_LIST = 3, 20


# One path to a handler: Litestar never awaits a threaded handler that has two.
@get("/", sync_to_thread=True)
def home_page(request: AnyRequest) -> Response[str]:
    return _home(request)


def _home(request: AnyRequest) -> Response[str]:
    return render(request, "home.html", pages=len(site_of(request).home.engine))


@get("/search", sync_to_thread=True)
def search_page(request: AnyRequest, q: FromQuery[str] = "") -> Response[str]:
    site = site_of(request)
    if not q.strip():
        return _home(request)
    session = site.signatures.session(request.cookies.get(COOKIE, "")) or token_urlsafe(16)
    asked = parse_rank_request({"results": [], "query": q, "session": session})
    reply = search(site.home, asked, SearchOptions(), untrusted=True)
    assert reply.search is not None
    sections = arrange(reply, OPEN_IN_A_GROUP, OPEN_IN_A_LIST)
    shown = Shown(
        id=f"{reply.search}-shown",
        search=reply.search,
        untrusted=True,
        view="grouped" if reply.goals else "flat",
        results=[result.id for section in sections for result in section.open],
    )
    site.intently.record([shown])
    token = reply.token
    page = render(
        request,
        "results.html",
        query=q,
        reply=reply,
        sections=sections,
        token=token,
        matcher=QueryMatcher(q),
    )
    page.set_cookie(
        COOKIE,
        site.signatures.cookie(session),
        max_age=VISITOR_SECONDS,
        httponly=True,
        secure=request.scope["scheme"] == "https",
    )
    return page


@get("/page", sync_to_thread=True)
def stored_page(request: AnyRequest, id: FromQuery[str]) -> Response[str]:
    """An indexed page that has no address of its own."""
    page = site_of(request).home.engine.page(id)
    if page is None:
        raise NotFoundError("that page is not in the index")
    return render(request, "page.html", page=page)


pages = Router(
    "/", route_handlers=[home_page, search_page, stored_page], guards=[within_browser_limit]
)
