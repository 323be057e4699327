"""Solr."""

import re
from typing import Any

from intently.sources.documents import hit_from
from intently.sources.engine import Answer, Ask, Engine, Request

_SYNTAX = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/$]')
_OPERATORS = re.compile(r"\b(AND|OR|NOT)\b")


def requests(ask: Ask) -> list[Request]:
    # Escaping also breaks up `{!local params}` and `${macros}`.
    text = _OPERATORS.sub(lambda word: word[0].lower(), _SYNTAX.sub(r"\\\g<0>", ask.query))
    params = {"q": text, "defType": "edismax", "uf": "-*", "lowercaseOperators": False}
    params |= {"rows": ask.depth, "wt": "json"}
    if ask.source.search_fields:
        params["qf"] = " ".join(ask.source.search_fields)
    return [Request(ask.endpoint("/select"), params, ask.authorization())]


def parse(reply: Any, ask: Ask) -> Answer:
    hits = [hit_from(document, ask) for document in reply["response"]["docs"]]
    is_partial = reply.get("responseHeader", {}).get("partialResults")
    return Answer(hits, trouble="sent partial results" if is_partial else "")


ENGINE = Engine(
    "Solr",
    requests,
    parse,
    holds_documents=True,
    advice={400: "check `search_fields`", 404: "check that `url` ends in /solr/ and a core's name"},
)
