"""What is asked of the sources, and what they answer together."""

from typing import Annotated

from msgspec import Meta, Struct

from intently.records.events import Id, Result
from intently.records.replies import Failure
from intently.settings import SafeSearch as SafeSearch

IMAGES = "images"  # the context of an image search

Language = Annotated[str, Meta(pattern=r"^([a-z]{2,3})?\Z")]
Region = Annotated[str, Meta(pattern=r"^([A-Z]{2})?\Z")]


class SearchOptions(Struct, frozen=True):
    source: Id | None = None  # None asks them all
    images: bool = False
    language: Language = ""
    region: Region = ""
    safe: SafeSearch = "moderate"


class Gathered(Struct, frozen=True):
    """An image has the fields `image` and `thumbnail`. Among several sources, each result has `found_by`."""

    results: list[Result]
    failures: list[Failure] = []
    corrections: list[str] = []
    suggestions: list[str] = []
    asked: list[str] = []  # the sources' names
