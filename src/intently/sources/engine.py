"""What an engine's file is given, and what it gives back."""

from base64 import b64encode
from collections.abc import Callable
from math import ceil
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from intently.records.sources import SearchOptions
from intently.settings import SourceSettings

MOST_PAGES = 10


class SourceError(Exception):
    """Its message is shown to searchers, so it holds no URL."""


class Ask(Struct, frozen=True):
    source: SourceSettings
    query: str
    options: SearchOptions
    depth: int
    seconds: float

    def pages(self, size: int) -> range:
        return range(min(ceil(self.depth / size), MOST_PAGES))

    def endpoint(self, path: str) -> str:
        """The source's URL, whether or not it was written with this ending."""
        url = urlsplit(self.source.url)
        return url._replace(path=url.path.rstrip("/").removesuffix(path) + path).geturl()

    def authorization(self, scheme: str = "Bearer") -> dict[str, str]:
        """A key of the form `user:password` logs in; any other is a token."""
        key = self.source.key
        value = f"Basic {b64encode(key.encode()).decode()}" if ":" in key else f"{scheme} {key}"
        return {"Authorization": value} if key else {}


class Request(Struct, frozen=True):
    """With a body, it is a POST."""

    url: str
    params: dict[str, Any] = {}
    headers: dict[str, str] = {}
    body: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return "Request(…)"  # any part may hold a key


class Hit(Struct, frozen=True):
    """Values as the engine sent them, of any type or length."""

    url: Any
    title: Any
    text: Any
    image: Any = None
    thumbnail: Any = None
    id: Any = None
    fields: dict[str, Any] = {}


class Answer(Struct, frozen=True):
    """One page. With `trouble`, it is incomplete, unless it only marks the end of earlier pages."""

    hits: list[Hit]
    corrections: list[Any] = []
    suggestions: list[Any] = []
    trouble: str = ""
    is_last: bool = False


class Engine(Struct, frozen=True):
    """`parse` may trust the reply's shape: whatever it raises counts as a malformed reply."""

    label: str
    requests: Callable[[Ask], list[Request]]
    parse: Callable[[Any, Ask], Answer]
    holds_documents: bool = False  # the operator's own, with ids and a mapping of fields
    html: tuple[str, ...] = ()  # which of `title` and `text` it sends as HTML
    usual_depth: int = 10_000
    needs_key: bool = False
    advice: dict[int, str] = {}  # by HTTP status
