"""Any MediaWiki, through its Action API."""

import re
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from intently.sources.engine import Answer, Ask, Engine, Hit, Request, SourceError

MOST_PAGES_FOUND, MOST_THUMBNAILS, LONGEST_QUERY = 500, 50, 300
FILES, THUMBNAIL_WIDTH = 6, 330
_KEYWORD_COLON = re.compile(r"(?<=\w):(?=\S)|(?<=insource):")


def _api(ask: Ask) -> str:
    path = urlsplit(ask.source.url).path
    return ask.endpoint("/api.php" if path.strip("/") else "/w/api.php")


def requests(ask: Ask) -> list[Request]:
    query = _KEYWORD_COLON.sub(" ", ask.query)[:LONGEST_QUERY]
    common = {"action": "query", "format": "json", "formatversion": 2}
    if ask.options.images:
        size = min(ask.depth, MOST_THUMBNAILS)
        common |= {"generator": "search", "gsrsearch": query, "gsrnamespace": FILES}
        common |= {"gsrlimit": size, "gsrprop": "snippet", "prop": "imageinfo"}
        common |= {"iiprop": "url|mime", "iiurlwidth": THUMBNAIL_WIDTH}
        offset = "gsroffset"
    else:
        size = min(ask.depth, MOST_PAGES_FOUND)
        common |= {"list": "search", "srsearch": query, "srlimit": size, "srprop": "snippet"}
        common |= {"srinfo": "suggestion", "meta": "siteinfo"}  # which says where pages are
        offset = "sroffset"
    return [
        Request(_api(ask), common | {offset: page * size}, ask.authorization())
        for page in ask.pages(size)
    ]


def parse(reply: Any, ask: Ask) -> Answer:
    if error := reply.get("error"):
        raise SourceError(f"refused the search: {error.get('info', '')} ({error['code']})")
    if ask.options.images:
        # With nothing found, there is no `query`.
        part = reply.get("query", {}) if "batchcomplete" in reply else reply["query"]
        return Answer(_images(part.get("pages", [])))
    found = reply["query"]
    site, own = found.get("general", {}), urlsplit(ask.source.url)
    server = urljoin(f"{own.scheme}://{own.netloc.rpartition('@')[2]}", site.get("server", ""))
    link = server + site.get("articlepath", "/wiki/$1")
    hits = [
        Hit(link.replace("$1", _in_link(page["title"])), page["title"], page.get("snippet"))
        for page in found["search"]
    ]
    return Answer(hits, [found.get("searchinfo", {}).get("suggestion")])


def _in_link(title: str) -> str:
    return quote(title.replace(" ", "_"), safe=";@$!*(),/:", errors="replace")


def _images(files: list[Any]) -> list[Hit]:
    return [
        Hit(
            info["descriptionurl"],
            file["title"].partition(":")[2].rpartition(".")[0],
            file.get("snippet"),
            info["url"],
            info.get("thumburl"),
        )
        for file in sorted(files, key=lambda file: file["index"])
        for info in file.get("imageinfo", [])[:1]
        if info.get("mime", "").startswith("image/")
    ]


ENGINE = Engine(
    "MediaWiki",
    requests,
    parse,
    html=("text",),
    advice={404: "give the address of its api.php as `url`"},
)
