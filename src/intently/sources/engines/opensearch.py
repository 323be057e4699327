"""OpenSearch and Elasticsearch."""

from functools import partial
from typing import Any

from msgspec import structs

from intently.sources.documents import hit_from
from intently.sources.engine import Answer, Ask, Engine, Request

MOST_WORDS = 32  # every word is a clause for every field, and clauses are limited


def requests(ask: Ask, scheme: str = "Bearer") -> list[Request]:
    source = ask.source
    fields = source.search_fields or [f"{source.fields.get('title', 'title')}^2", "*"]
    words = " ".join(ask.query.split()[:MOST_WORDS])
    match = {"query": words, "fields": fields, "type": "most_fields", "lenient": True}
    query: dict[str, Any] = {"multi_match": match}
    if ask.options.images and "{" not in (image := source.fields["image"]):
        query = {"bool": {"must": query, "filter": {"exists": {"field": image}}}}
    body = source.body | {"query": query, "size": ask.depth, "track_total_hits": False}
    return [Request(ask.endpoint("/_search"), {}, ask.authorization(scheme), body)]


def parse(reply: Any, ask: Ask) -> Answer:
    hits = [hit_from(one.get("_source", {}), ask, one.get("_id")) for one in reply["hits"]["hits"]]
    if failed := reply.get("_shards", {}).get("failed"):
        return Answer(hits, trouble=f"sent partial results: {failed} of its shards failed")
    return Answer(hits, trouble="sent partial results: it timed out" * bool(reply.get("timed_out")))


ENGINE = Engine(
    "OpenSearch",
    requests,
    parse,
    holds_documents=True,
    advice={404: "check that `url` ends in the name of an index"},
)
ELASTICSEARCH = structs.replace(
    ENGINE, label="Elasticsearch", requests=partial(requests, scheme="ApiKey")
)
