"""SearXNG, with `json` among its `search.formats`."""

import re
from typing import Any

from intently.sources.engine import Answer, Ask, Engine, Hit, Request

ABOUT_A_PAGE = 20
SHARE_OF_DEADLINE = 0.8
_SAFE = {"off": 0, "moderate": 1, "strict": 2}
# At the start of a word these choose engines, a redirect, a language or a time limit.
_COMMANDS = re.compile(r"(?<!\S)(?:[!:]|<(?=\d))+")


def requests(ask: Ask) -> list[Request]:
    options, query = ask.options, _COMMANDS.sub("", ask.query)
    params = {"q": query, "format": "json", "safesearch": _SAFE[options.safe]}
    # It waits three seconds for a slow engine, and would then be too late with all the others.
    params["timeout_limit"] = round(ask.seconds * SHARE_OF_DEADLINE, 2)
    if options.images:
        params["categories"] = "images"
    if options.language:
        params["language"] = "-".join(filter(None, [options.language, options.region]))
    pages = range(1) if options.images else ask.pages(ABOUT_A_PAGE)  # a page of images is long
    return [
        Request(ask.endpoint("/search"), params | {"pageno": page + 1}, ask.authorization())
        for page in pages
        if query.strip()
    ]


def parse(reply: Any, ask: Ask) -> Answer:
    hits = [
        Hit(*map(one.get, ("url", "title", "content", "img_src", "thumbnail_src")))
        for one in reply["results"]
    ]
    silent = ", ".join(f"{name} ({why})" for name, why, *_ in reply.get("unresponsive_engines", []))
    return Answer(
        hits,
        # SearXNG keeps these in sets, so their order means nothing.
        sorted(reply.get("corrections", [])),
        sorted(reply.get("suggestions", [])),
        # Some engine or other is nearly always suspended.
        f"had no answer from {silent}" if silent and not hits else "",
        is_last=not hits,
    )


ENGINE = Engine(
    "SearXNG",
    requests,
    parse,
    usual_depth=60,  # every page is a request to each of its engines, which ban the greedy
    advice={
        403: "add `json` to `search.formats` in its settings.yml",
        429: "let this server past its limiter, with `pass_ip` in limiter.toml",
    },
)
