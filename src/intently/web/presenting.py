"""How one result looks on a page."""

from urllib.parse import quote

from markupsafe import Markup, escape

from intently.records.replies import Found
from intently.text.snippets import QueryMatcher


def web_address(url: str) -> str:
    """The link if it is safe to offer, and otherwise nothing."""
    return url if url.lower().startswith(("http://", "https://")) else ""


def link_to(result: Found) -> str:
    return web_address(result.url) or "/page?id=" + quote(result.id, safe="")


def short_address(result: Found) -> str:
    return web_address(result.url).partition("://")[2].removeprefix("www.")


def highlighted(text: str, matcher: QueryMatcher) -> Markup:
    pieces, done = [], 0
    for start, end, _ in matcher.matches(text):
        pieces.append(f"{escape(text[done:start])}<b>{escape(text[start:end])}</b>")
        done = end
    return Markup("".join(pieces) + str(escape(text[done:])))
