"""The Brave Search API."""

from typing import Any

from intently.sources.engine import Answer, Ask, Engine, Hit, Request

API = "https://api.search.brave.com"
PAGE, MOST_IMAGES, MOST_WORDS, LONGEST_QUERY = 20, 100, 50, 400
# It refuses a request with any other code.
_COUNTRIES = """AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL
    PT RU SA SE TR TW US ZA"""
_LANGUAGES = """ar bg bn ca cs da de el en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms
    nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi"""
_SPELLINGS = {code: code for code in _LANGUAGES.split()} | {
    "en-GB": "en-gb", "ja": "jp", "no": "nb", "pt": "pt-pt", "pt-BR": "pt-br",
    "zh": "zh-hans", "zh-HK": "zh-hant", "zh-TW": "zh-hant",
}  # fmt: skip


def requests(ask: Ask) -> list[Request]:
    options = ask.options
    params: dict[str, Any] = {"q": " ".join(ask.query.split()[:MOST_WORDS])[:LONGEST_QUERY]}
    usual = _SPELLINGS.get(options.language)
    if language := _SPELLINGS.get(f"{options.language}-{options.region}", usual):
        params["search_lang"] = language
    if options.region in _COUNTRIES.split():
        params["country"] = options.region
    root = (ask.source.url or API).partition("/res/v1")[0].rstrip("/") + "/res/v1"
    headers = {"X-Subscription-Token": ask.source.key}
    if options.images:  # which have no pages, and no moderate filter
        params |= {"count": MOST_IMAGES, "safesearch": "off" if options.safe == "off" else "strict"}
        return [Request(f"{root}/images/search", params, headers)]
    params |= {"count": PAGE, "safesearch": options.safe}
    return [Request(f"{root}/web/search", params | {"offset": n}, headers) for n in ask.pages(PAGE)]


def parse(reply: Any, ask: Ask) -> Answer:
    if not reply.keys() & {"query", "web", "type"} and not ask.options.images:
        raise ValueError("not a search reply")
    found = reply["results"] if ask.options.images else (reply.get("web") or {}).get("results", [])
    hits = [
        Hit(
            one.get("url"),
            one.get("title"),
            one.get("description"),
            image=(one.get("properties") or {}).get("url"),
            thumbnail=(one.get("thumbnail") or {}).get("src"),
        )
        for one in found
    ]
    return Answer(hits, [reply.get("query", {}).get("altered")])


ENGINE = Engine(
    "Brave",
    requests,
    parse,
    html=("title", "text"),
    usual_depth=PAGE,  # each request is paid for, and a plan may allow only one a second
    needs_key=True,
    advice={422: "check the key"},
)
