"""When two links are one page."""

import re
from hashlib import blake2b
from urllib.parse import quote, unquote_to_bytes

from ada_url import URL

LONGEST_ID = 500
_TRACKING = re.compile(
    r"(utm_\w+|(g|d|fb|ms|y|tw|tt)cli?d|msclkid|[gw]braid|mc_[ce]id|igshid|srsltid|_ga|_gl"
    r"|_hsenc|_hsmi|mkt_tok)(=|\Z)",
    re.IGNORECASE,
)


def web_address(link: str) -> URL | None:
    try:
        url = URL(link)
    except ValueError:
        return None
    return url if url.protocol in ("http:", "https:") else None


def normal_url(link: str) -> str:
    """One spelling for all the links to a page. Empty unless it is a whole web address."""
    if (url := web_address(link)) is None:
        return ""
    path = quote(unquote_to_bytes(url.pathname), safe="/:@!$&'()*+,;=").rstrip("/")
    parameters = [one for one in url.search[1:].split("&") if one and not _TRACKING.match(one)]
    query = "&".join(sorted(parameters, key=lambda one: one.partition("=")[0]))
    route = url.hash if url.hash.startswith(("#/", "#!")) and url.hash[2:] else ""  # an app's page
    return short_id(f"https://{url.host.removeprefix('www.')}{path}{query and '?'}{query}{route}")


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()


def short_id(text: str) -> str:
    return text if len(text) <= LONGEST_ID else f"{text[:100]}#{digest(text)}"
