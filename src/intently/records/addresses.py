"""Web addresses, reduced to what makes two of them the same."""

import re
from urllib.parse import unquote

from intently.bounded_cache import remembering

_PARTS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*:)?(?://)?(?:[^/?#@]*@)?([\w.-]+)(?::\d+)?(?=[/?#]|$)([^?#]*)"
)


@remembering(10_000)
def _host_and_path(address: str) -> tuple[str, str]:
    text = address.strip().lower()
    parts = _PARTS.match(text if "//" in text else "//" + text)
    return (parts[1].strip(".").removeprefix("www."), unquote(parts[2])) if parts else ("", "")


def site_of(address: str) -> str:
    """The host of a link or a bare host name, without `www.`; empty if there is none."""
    return _host_and_path(address)[0]


def sites_above(site: str) -> list[str]:
    """`docs.python.org`, then `python.org`, then `org`."""
    labels = site.split(".")
    return [".".join(labels[n:]) for n in range(len(labels))]


def addresses_above(address: str) -> list[str]:
    """The page, then each folder that holds it, then its site."""
    host, path = _host_and_path(address)
    steps = [host, *filter(None, path.split("/")[:10])]
    return ["/".join(steps[:n]) for n in range(len(steps), 0, -1)] if host else []
