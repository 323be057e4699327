"""The pages on which a person sees their history, takes their data away, or deletes it."""

from typing import Annotated

from litestar import Response, get, post
from litestar.params import QueryParameter, RawBody
from litestar.response import Stream

from intently.service.accounts import new_session
from intently.web import proxy
from intently.web.downloads import as_download
from intently.web.forms import form_of
from intently.web.redirects import go_to
from intently.web.rendering import render, render_for_anyone
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import set_session, visitor_of

SEARCHES_A_PAGE = 50


@get("/history", sync_to_thread=True)
def history_page(
    request: AnyRequest, page: Annotated[int, QueryParameter(ge=1, le=1_000_000)] = 1
) -> Response[str]:
    found = visitor_of(request).browsing.history((page - 1) * SEARCHES_A_PAGE, SEARCHES_A_PAGE + 1)
    episodes, has_more = found[:SEARCHES_A_PAGE], len(found) > SEARCHES_A_PAGE
    return render(
        request, "history.html", here="/history", episodes=episodes, page=page, has_more=has_more
    )


@get("/download", sync_to_thread=True)
def download(request: AnyRequest) -> Stream:
    return as_download(visitor_of(request).browsing.events())


@post("/history", sync_to_thread=True)
def delete_search(request: AnyRequest, body: RawBody) -> Response[str]:
    site, form = site_of(request), form_of(request, body)
    site.erasure_limit.count(proxy.client_address(request))
    visitor_of(request).browsing.forget_search(form.get("search", ""))
    site.finisher.finish_soon()
    return go_to(form.get("back", ""))


@post("/erase", sync_to_thread=True)
def delete_everything(request: AnyRequest, body: RawBody) -> Response[str]:
    site, _ = site_of(request), form_of(request, body)
    site.erasure_limit.count(proxy.client_address(request))
    visitor_of(request).browsing.forget_all()
    site.finisher.finish_soon()
    page = render_for_anyone("erased.html")
    page.headers["Clear-Site-Data"] = '"cache", "storage"'
    set_session(request, page, new_session())
    return page
