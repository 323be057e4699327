"""The buttons beside a result: thumbs, bookmark, and what to do with its site."""

from typing import get_args
from urllib.parse import unquote

from litestar import Response, post
from litestar.params import RawBody

from intently.errors import InputError
from intently.records.events import SiteRule
from intently.web.forms import form_of
from intently.web.redirects import go_to
from intently.web.site import AnyRequest
from intently.web.visitors import visitor_of

THUMBS = {"up": 1, "down": -1, "unrate": 0}
BOOKMARKS = {"bookmark": 1, "unbookmark": 0}
SITE_RULES = get_args(SiteRule)


@post("/mark", sync_to_thread=True)
def mark(request: AnyRequest, body: RawBody) -> Response[str]:
    """The pressed button holds an action and, percent-encoded, its result or site."""
    form, browsing = form_of(request, body), visitor_of(request).browsing
    action, _, encoded = form.get("mark", "").partition(" ")
    search, target = form.get("search", ""), unquote(encoded)
    if action in THUMBS:
        browsing.rate(search, target, THUMBS[action])
    elif action in BOOKMARKS:
        browsing.bookmark(search, target, BOOKMARKS[action])
    elif action in SITE_RULES:
        browsing.edit([{"action": "set_site", "site": target, "rule": action}])
    else:
        raise InputError(
            f"`mark` begins with one of: {', '.join([*THUMBS, *BOOKMARKS, *SITE_RULES])}"
        )
    return go_to(form.get("back", ""))
