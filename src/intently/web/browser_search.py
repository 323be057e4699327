"""What a browser needs to make Intently its search engine: a description, and completions."""

from litestar import Response, get
from litestar.params import FromQuery

from intently.records.events import MAX_QUERY_CHARACTERS
from intently.records.sources import IMAGES
from intently.web.proxy import is_https
from intently.web.site import AnyRequest, site_of
from intently.web.templating import TEMPLATES
from intently.web.visitors import visitor_of


@get("/opensearch.xml", sync_to_thread=True)
def description(request: AnyRequest) -> Response[str]:
    origin = f"{'https' if is_https(request) else 'http'}://{request.headers['host']}"
    return Response(
        TEMPLATES.get_template("opensearch.xml").render(origin=origin),
        media_type="application/opensearchdescription+xml",
    )


@get("/complete", sync_to_thread=True)
def complete(
    request: AnyRequest, q: FromQuery[str] = "", images: FromQuery[bool] = False
) -> Response[tuple[str, list[str]]]:
    """In the form of OpenSearch suggestions."""
    person, context = visitor_of(request).browsing.person, IMAGES if images else None
    found = site_of(request).home.suggester.complete(q[:MAX_QUERY_CHARACTERS], person, context)
    return Response((q, found), headers={"Cache-Control": "no-store"})
