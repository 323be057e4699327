"""One view of a search: what its address asks for, and what is then on the page."""

from itertools import starmap
from math import ceil
from operator import attrgetter
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

import msgspec
from msgspec import Meta, Struct, structs

from intently.bounded_cache import remembering
from intently.records.events import Query
from intently.records.replies import SearchReply
from intently.records.sources import Language, Region, SafeSearch
from intently.service import layout
from intently.service.layout import Section

# How many are open in a group, and how many are on a page.
LINKS, PICTURES = (3, 20), (8, 48)
_OF_ONE_SEARCH = {"s": "", "goal": "", "topic": ""}


class Address(Struct, frozen=True, omit_defaults=True):
    q: Query = ""
    source: str = ""
    images: bool = False
    language: Language = ""
    region: Region = ""
    safe: SafeSearch | None = None
    interest: str = ""  # re-rank for people interested in this
    s: str = ""  # a recorded search, whose order then stays as it was
    view: Literal["grouped", "flat", "engine"] = "grouped"
    goal: str = ""
    topic: str = ""
    page: Annotated[int, Meta(ge=1, le=10_000)] = 1

    def to(self, **changes: Any) -> str:
        """Another view of the same search, from its first page."""
        return "/search?" + _query_string(structs.replace(self, **{"page": 1, **changes}))

    def anew(self, **changes: Any) -> str:
        """A new search with the same options."""
        return self.to(**_OF_ONE_SEARCH | changes)

    def options(self, **changes: Any) -> dict[str, Any]:
        """What a form must send along to search anew."""
        kept: dict[str, Any] = msgspec.to_builtins(
            structs.replace(self, **{"q": "", "page": 1, **_OF_ONE_SEARCH, **changes})
        )
        return kept


@remembering(1024)
def _parameter(name: str, value: object) -> str:
    """A page has dozens of addresses, which share most of their parameters."""
    return urlencode({name: 1 if value is True else value})


def _query_string(address: Address) -> str:
    return "&".join(starmap(_parameter, msgspec.to_builtins(address).items()))


class ResultsView:
    def __init__(self, reply: SearchReply, address: Address, thumbs: dict[str, int]) -> None:
        in_a_group, on_a_page = PICTURES if address.images else LINKS
        in_goal = layout.in_goal(reply.results, reply.goals, address.goal)
        results = layout.in_topic(in_goal, address.topic)
        if address.view == "engine":
            results.sort(key=attrgetter("original_rank"))
        self.topics = layout.topic_tree(in_goal, address.topic)
        self.count, self.page, self.pages = len(results), 1, 1
        self.places = {result.id: place for place, result in enumerate(reply.results, 1)}
        self.name = address.view
        if address.view == "grouped" and reply.goals and not address.goal:
            disliked = {key for key, thumb in thumbs.items() if thumb < 0}
            self.sections = layout.arrange(results, reply.goals, in_a_group, on_a_page, disliked)
        else:
            self.name = "engine" if address.view == "engine" else "flat"
            self.pages = max(ceil(len(results) / on_a_page), 1)
            self.page = min(address.page, self.pages)
            listed = results[(self.page - 1) * on_a_page : self.page * on_a_page]
            self.sections = [Section("", None, listed, [])] if listed else []
        self.shown = [result for section in self.sections for result in section.open]
