"""Meilisearch."""

from typing import Any

from intently.sources.documents import hit_from
from intently.sources.engine import Answer, Ask, Engine, Request


def requests(ask: Ask) -> list[Request]:
    body = ask.source.body | {"q": ask.query, "limit": ask.depth}
    if ask.source.search_fields:
        body["attributesToSearchOn"] = ask.source.search_fields
    return [Request(ask.endpoint("/search"), {}, ask.authorization(), body)]


def parse(reply: Any, ask: Ask) -> Answer:
    return Answer([hit_from(document, ask) for document in reply["hits"]])


ENGINE = Engine(
    "Meilisearch",
    requests,
    parse,
    holds_documents=True,
    advice={404: "check that `url` ends in /indexes/ and the name of an index"},
)
