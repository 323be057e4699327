"""How results and profiles look on a page."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from html import escape
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from intently.bounded_cache import remembering
from intently.records.addresses import site_of
from intently.records.events import Fields
from intently.records.pages import address_in
from intently.text.snippets import QueryMatcher
from intently.web.prefix import ROOT

_FOR_ANOTHER_PROGRAM = re.compile(r"(?i)ftps?://|magnet:|mailto:|tel:", re.ASCII)
_ON_THIS_HOST = re.compile(r"/(?![/\\\s])")  # browsers would read those as the start of a host


def web_address(url: str) -> str:
    """The link if it is to a page on the web, and otherwise nothing."""
    if url.startswith("//"):
        return "https:" + url
    return url if url[:8].lower().startswith(("http://", "https://")) else ""


@remembering(4096)
def quoted(result_id: str) -> str:
    return quote(result_id, safe="")


def _other_address(url: str) -> str:
    """A bare path has a meaning only under a prefix, where the host is the operator's own site."""
    is_safe = _FOR_ANOTHER_PROGRAM.match(url) or (str(ROOT) and _ON_THIS_HOST.match(url))
    return url if is_safe else ""


def link(url: str, result_id: str, search: str | None = None) -> str:
    """Without a safe address, to the result's text: from the index, or else from that search."""
    if address := web_address(url) or _other_address(url):
        return address
    return f"{ROOT}/page?id={quoted(result_id)}" + (f"&s={quoted(search)}" if search else "")


def short_address(url: str) -> str:
    return web_address(url).partition("://")[2].removeprefix("www.") or _other_address(url)


def site(url: str) -> str:
    return site_of(web_address(url))


def picture(fields: Fields | None, *names: str) -> str:
    """The first of those fields that a browser can safely show."""
    for name in names:
        address = address_in(fields, name)
        if web_address(address) or address.startswith("data:image/"):
            return address
    return ""


def highlighted(text: str, matcher: QueryMatcher) -> Markup:
    pieces, done = [], 0
    for start, end, _ in matcher.matches(text):
        pieces.append(f"{escape(text[done:start])}<b>{escape(text[start:end])}</b>")
        done = end
    return Markup("".join(pieces) + escape(text[done:]))


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def count(number: int) -> str:
    return f"{number:,}"


def with_code(text: str) -> Markup:
    """Our own messages put commands in backticks."""
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", escape(text)))


def trail(path: str) -> str:
    return path.replace("/", " › ")


def leaf(path: str) -> str:
    return path.rpartition("/")[2]


def day(time: int) -> str:
    return f"{datetime.fromtimestamp(time / 1000, UTC):%Y-%m-%d}"


FILTERS: dict[str, Callable[..., Any]] = {
    shape.__name__: shape
    for shape in (
        web_address,
        quoted,
        link,
        short_address,
        site,
        picture,
        highlighted,
        percent,
        count,
        with_code,
        trail,
        leaf,
        day,
    )
}
