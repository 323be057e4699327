"""Finding the query in the address of a page of results."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from urllib.parse import unquote, unquote_to_bytes

from intently.errors import InputError
from intently.logs.links import safe_link
from intently.records.events import MAX_QUERY_CHARACTERS
from intently.records.identity import web_address

USUAL_PARAMETERS = (
    "q", "query", "search", "s", "keyword", "keywords", "keys", "term", "searchterm", "search_term",
    "search_query", "searchtext",
)  # fmt: skip
_COUNTRY = r"(?:com?\.)?[a-z]{2,3}"
# Sites, the path of their results, and their parameters.
_ENGINES = [
    (rf"(?:scholar\.|news\.)?google\.{_COUNTRY}", "/(?:search|scholar)", ("q",)),
    (r"(?:\w+\.)?bing\.com", r"(?:/\w+)?/search", ("q",)),
    (r"(?:\w+\.)?duckduckgo\.com", "/(?:html/?|lite/?)?", ("q",)),
    (rf"(?:\w+\.)?search\.yahoo\.{_COUNTRY}", "/search.*", ("p",)),
    (rf"(?:yandex\.{_COUNTRY}|ya\.ru)", ".*/search.*", ("text",)),
    (r"(?:m\.)?baidu\.com", "/(?:s|baidu)", ("wd", "word")),
    (r"search\.brave\.com|ecosia\.org|kagi\.com|qwant\.com|mojeek\.com", "/(?:search)?", ("q",)),
    (r"startpage\.com|search\.naver\.com|sogou\.com", ".*", ("query", "q")),
    (r"(?:m\.)?youtube\.com", "/results", ("search_query",)),
    (rf"amazon\.{_COUNTRY}", "/s(?:/.*)?", ("k", "field-keywords")),
    (rf"ebay\.{_COUNTRY}", "/sch/.*", ("_nkw",)),
    (r"[\w.-]+\.wikipedia\.org", "/w/index.php|/wiki/[^/]+:[^/]+", ("search",)),
]
_SITE_SEARCH = re.compile(r"^/$|search|find|results|suche|recherche|busca|ricerca|zoek", re.I)
_WAY_OUT = re.compile(
    rf"google\.{_COUNTRY}/(?:url|aclk)|bing\.com/(?:ck/a|aclk)|duckduckgo\.com/(?:l/|y\.js)"
    rf"|r\.search\.yahoo\.com/.*|baidu\.com/link|yandex\.{_COUNTRY}/clck/.*"
)


@cache
def _finder(names: Sequence[str]) -> re.Pattern[str]:
    spellings = "|".join(re.escape(name) for name in names)
    spellings = spellings.replace(r"\[", r"(?:\[|%5B)").replace(r"\]", r"(?:\]|%5D)")
    return re.compile(f"(?:^|&)(?:{spellings})=([^&#]+)", re.IGNORECASE)


def query_in(parameters: str, names: tuple[str, ...], encoding: str = "utf-8") -> str:
    """Empty if there is none. Browsers send UTF-8, except from a page in another encoding."""
    if not (found := _finder(names).search(parameters)):
        return ""
    query = found[1].replace("+", " ")
    if "%" in query:
        sent = unquote_to_bytes(query).replace(b"\0", b" ")
        try:
            query = sent.decode()
        except UnicodeError:
            try:
                query = sent.decode(encoding)
            except UnicodeError:
                raise InputError(
                    f"the query is not {encoding.upper()}: name its encoding with --encoding"
                ) from None
    return checked_query(query)


def checked_query(query: str) -> str:
    if "://" in query and (pasted := web_address(query)):  # it may hold secrets like any link
        query = unquote(safe_link(pasted))
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"the query is over {MAX_QUERY_CHARACTERS:,} characters")
    return " ".join(query.split())


@lru_cache(maxsize=4096)
def engine_at(site: str) -> tuple[re.Pattern[str], tuple[str, ...]] | None:
    known = ((path, names) for sites, path, names in _ENGINES if re.fullmatch(sites, site))
    return next(((re.compile(path), names) for path, names in known), None)


def parameters_at(site: str, path: str) -> tuple[str, ...]:
    """Those that would hold a query on this page of the web."""
    if engine := engine_at(site):
        return engine[1] if engine[0].fullmatch(path) else ()
    return USUAL_PARAMETERS if _SITE_SEARCH.search(path) else ()


def is_way_out(site: str, path: str) -> bool:
    """Whether it is the page through which an engine counts a click."""
    return bool(_WAY_OUT.fullmatch(site + path))
