"""Templates to pages. Everything that users or engines wrote is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response

from intently.service import demo
from intently.web import presenting
from intently.web.site import AnyRequest, site_of

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # the address holds the query
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",  # "Back" still shows the list as it was
}
_TEMPLATES = Environment(
    loader=PackageLoader("intently.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "link": presenting.link_to,
    "address": presenting.short_address,
    "highlighted": presenting.highlighted,
}


def render(request: AnyRequest, template: str, **values: Any) -> Response[str]:
    shared = {"query": "", "samples": demo.QUERIES if demo.is_demo(site_of(request).home) else ()}
    html = _TEMPLATES.get_template(template).render(shared | values)
    return Response(html, media_type=MediaType.HTML, headers=HEADERS)
