"""How each kind of engine pages through documents and words its reply."""

from contextlib import contextmanager

from intently import Intently
from intently.records.sources import SearchOptions


def documents(count):
    site = "https://example.org/wiki"
    return [
        {"id": f"d{n}", "url": f"{site}/Page_{n}", "title": f"Page {n}", "text": f"Text {n}"}
        for n in range(count)
    ]


@contextmanager
def opened_sources(folder, *sources, **settings):
    """Gives a function that asks the sources, without ranking."""
    with Intently(folder / "data", sources=sources, **settings) as intently:
        opened = intently.installation.sources
        yield lambda query="page", **options: opened.gather(query, SearchOptions(**options))


def _part(held, start, count):
    return held[int(start) :][: int(count)]


def searxng(asked, held):
    assert (asked.path, asked.params["format"]) == ("/search", "json")
    found = _part(held, (int(asked.params["pageno"]) - 1) * 20, 20)
    return {
        "results": [{"url": d["url"], "title": d["title"], "content": d["text"]} for d in found]
    }


def mediawiki(asked, held):
    assert (asked.path, asked.params["list"]) == ("/w/api.php", "search")
    assert asked.headers["User-Agent"].startswith("Intently/")
    found = _part(held, asked.params["sroffset"], asked.params["srlimit"])
    marked = '<span class="searchmatch">Text</span>'
    pages = [{"title": d["title"], "snippet": d["text"].replace("Text", marked)} for d in found]
    return {"batchcomplete": True, "query": {"search": pages}}


def brave(asked, held):
    count, page = int(asked.params["count"]), int(asked.params["offset"])
    assert asked.path == "/res/v1/web/search" and count <= 20 and page <= 9
    found = [
        {"url": d["url"], "title": d["title"], "description": f"<strong>{d['text']}</strong>"}
        for d in _part(held, page * count, count)
    ]
    return {"type": "search"} | ({"web": {"results": found}} if found else {})


def opensearch(asked, held):
    assert (asked.path, list(asked.body["query"])) == ("/_search", ["multi_match"])
    return {"hits": {"hits": [{"_id": d["id"], "_source": d} for d in held[: asked.body["size"]]]}}


def meilisearch(asked, held):
    return {"hits": held[: asked.body["limit"]]}


def solr(asked, held):
    assert asked.path == "/select"
    found = _part(held, 0, asked.params["rows"])
    return {"response": {"docs": [{name: [value] for name, value in d.items()} for d in found]}}


def json_api(asked, held):
    return {"items": _part(held, asked.params["from"], asked.params["n"])}


DIALECTS = {
    "searxng": searxng,
    "wikipedia": mediawiki,
    "mediawiki": mediawiki,
    "brave": brave,
    "opensearch": opensearch,
    "elasticsearch": opensearch,
    "meilisearch": meilisearch,
    "solr": solr,
    "json": json_api,
}
