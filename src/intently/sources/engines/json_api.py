"""Any JSON API, described by its settings."""

import re
from typing import Any

from intently.sources.documents import at_path, hit_from, in_url
from intently.sources.engine import Answer, Ask, Engine, Request, SourceError

_PLACEHOLDER = re.compile(r"\{(query|page|offset|count|language|region|safe|key)\}")
_USUAL_LISTS = ("", "results", "items", "hits", "data", "docs", "documents")


def _placeholders(ask: Ask) -> set[str]:
    source = ask.source
    return set(_PLACEHOLDER.findall(repr([source.url, source.params, source.headers, source.body])))


def _filled(template: Any, values: dict[str, Any]) -> Any:
    """A placeholder that stands alone keeps its type, so that a count is a number."""
    if isinstance(template, dict):
        return {name: _filled(part, values) for name, part in template.items()}
    if isinstance(template, list):
        return [_filled(part, values) for part in template]
    if not isinstance(template, str):
        return template
    if alone := _PLACEHOLDER.fullmatch(template):
        return values[alone[1]]
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)


def requests(ask: Ask) -> list[Request]:
    source, options, used = ask.source, ask.options, _placeholders(ask)
    is_paged = bool(used & {"page", "offset"})
    size = source.page_size if is_paged else ask.depth
    common = {"query": ask.query, "count": size, "key": source.key}
    common |= {"language": options.language, "region": options.region}
    common["safe"] = source.safe_values.get(options.safe, options.safe)
    params = source.params | ({} if "query" in used else {"q": "{query}"})

    def request(page: int) -> Request:
        values = common | {"page": source.first_page + page, "offset": page * size}
        headers = {name: str(value) for name, value in _filled(source.headers, values).items()}
        return Request(
            _filled(source.url, {name: in_url(value) for name, value in values.items()}),
            _filled(params, values),
            ({} if "key" in used else ask.authorization()) | headers,
            _filled(source.body, values) or None,
        )

    return list(map(request, ask.pages(size)))


def parse(reply: Any, ask: Ask) -> Answer:
    for path in _USUAL_LISTS if ask.source.results is None else [ask.source.results]:
        if isinstance(found := at_path(reply, path), list):
            hits = [hit_from(document, ask) for document in found]
            return Answer(hits, is_last=len(hits) < ask.source.page_size)
    raise SourceError("sent a malformed reply, or `results` is not the path to its list")


ENGINE = Engine("API", requests, parse, holds_documents=True)
