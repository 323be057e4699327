"""Templates to pages, with the headers that keep them safe."""

from typing import Any

from litestar import MediaType, Response

from intently.web.site import AnyRequest, site_of
from intently.web.templating import TEMPLATES
from intently.web.visitors import set_session, visitor_of

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'; img-src 'self'"
)
# Pictures and previews come straight from their own sites, as Intently fetches no result's address.
_POLICY_WITH_RESULTS = _POLICY + " data: https: http:; frame-src https: http:"
_HEADERS = {
    "Referrer-Policy": "same-origin",  # the address holds the query
    "X-Content-Type-Options": "nosniff",
}


def render_for_anyone(
    template: str, *, status: int = 200, shows_results: bool = False, **values: Any
) -> Response[str]:
    blank = {"query": "", "visitor": None, "is_demo": False, "here": "/", "message": ""}
    headers = _HEADERS | {
        "Content-Security-Policy": _POLICY_WITH_RESULTS if shows_results else _POLICY,
        # "Back" shows a list as it was, but never a profile after logging out.
        "Cache-Control": "private, no-cache" if shows_results else "no-store",
    }
    html = TEMPLATES.get_template(template).render(blank | values)
    return Response(html, status_code=status, media_type=MediaType.HTML, headers=headers)


def render(request: AnyRequest, template: str, **values: Any) -> Response[str]:
    visitor = visitor_of(request)
    shared: dict[str, Any] = {"visitor": visitor, "is_demo": site_of(request).is_demo}
    page = render_for_anyone(template, **shared | values)
    if visitor.needs_cookie:
        set_session(request, page, visitor.session)
    return page
