"""The pages for searching."""

from contextlib import suppress

from litestar import Response, get
from litestar.params import FromQuery
from msgspec import structs

from intently.errors import NotFoundError, UnavailableError
from intently.records.events import Result
from intently.records.pages import Page
from intently.records.replies import SearchReply
from intently.records.sources import SearchOptions
from intently.service import demo
from intently.service.topic_setup import top_topics
from intently.text.snippets import QueryMatcher
from intently.web.demo_pages import operator_to_try
from intently.web.forms import query_as
from intently.web.preferences import Preferences, browser_language, preferences_of
from intently.web.rendering import render
from intently.web.results_view import Address, ResultsView
from intently.web.site import AnyRequest, site_of
from intently.web.survey_pages import is_offered
from intently.web.visitors import visitor_of


# One path to a handler: Litestar never awaits a threaded handler that has two.
@get("/", sync_to_thread=True)
def home_page(request: AnyRequest) -> Response[str]:
    return _home(request)


def _home(request: AnyRequest) -> Response[str]:
    visitor_of(request, is_searching=True)
    sources = site_of(request).home.sources.names()
    return render(
        request,
        "home.html",
        sources=sources,
        samples=demo.QUERIES,
        profiles=demo.PROFILES,
        operator=operator_to_try(request),
    )


@get("/search", sync_to_thread=True)
def search_page(request: AnyRequest) -> Response[str]:
    address = query_as(request, Address)
    if not address.q.strip():
        return _home(request)
    home, browsing, preferences = (
        site_of(request).home,
        visitor_of(request, is_searching=True).browsing,
        preferences_of(request),
    )
    reply = _reply(request, address, preferences)
    address = structs.replace(address, s=reply.search or "")
    marks = browsing.marks({result.id: result.url for result in reply.results})
    view = ResultsView(reply, address, marks.thumbs)
    if reply.search and view.shown:
        browsing.was_served(reply.search, view.page, [result.id for result in view.shown])
    return render(
        request,
        "results.html",
        shows_results=True,
        query=address.q,
        here=address.anew(),
        address=address,
        reply=reply,
        view=view,
        marks=marks,
        is_all_blocked=not reply.results and browsing.found_any(address.s),
        matcher=QueryMatcher(address.q),
        sources=home.sources.names(images=address.images),
        has_engines=bool(home.settings.sources),
        has_images=bool(home.sources.names(images=True)),
        interests={} if reply.degraded else top_topics(home),
        new_window=preferences.new_window,
        offers_survey=is_offered(request, address.s),
    )


def _reply(request: AnyRequest, address: Address, preferences: Preferences) -> SearchReply:
    """A link to someone else's search, as when it is shared, starts one's own."""
    browsing, interest = visitor_of(request).browsing, address.interest or None
    first_views = site_of(request).first_views
    with suppress(UnavailableError):
        if address.s and (search := browsing.own_search(address.s)) and search.query == address.q:
            return first_views.restore(browsing.revisit(search, interest))
    options = SearchOptions(
        address.source or None,
        address.images,
        address.language or preferences.language or browser_language(request),
        address.region or preferences.region,
        address.safe or preferences.safe,
    )
    return first_views.keep(browsing.search(address.q, options, interest))


def _as_page(result: Result) -> Page:
    return Page(result.id, result.url, result.title, result.snippet, result.fields)


@get("/page", sync_to_thread=True)
def stored_page(request: AnyRequest, id: FromQuery[str], s: FromQuery[str] = "") -> Response[str]:
    """The text of a result whose link cannot be offered."""
    page = site_of(request).home.engine.page(id)
    if not (page or s):
        raise NotFoundError("that page is not in the index, and its engine gave no usable link")
    page = page or _as_page(visitor_of(request).browsing.own_result(s, id))
    return render(request, "page.html", shows_results=True, page=page)


@get("/preview", sync_to_thread=True)
def preview(
    request: AnyRequest, s: FromQuery[str], id: FromQuery[str], frame: FromQuery[bool] = False
) -> Response[str]:
    result = visitor_of(request).browsing.own_result(s, id)
    page = site_of(request).home.engine.page(id) or _as_page(result)
    return render(request, "preview.html", shows_results=True, page=page, search=s, frame=frame)
