"""A profile as its owner reads it, and the operator's topics."""

from typing import Literal

from msgspec import Struct

from intently.records.events import EditAction, Id, Probability, SiteRule

Horizon = Literal["short-term", "long-term"]


class TopicView(Struct, frozen=True):
    path: str
    probability: float
    is_set: bool  # by the person, here or on a topic above
    horizon: Horizon | None  # None where nothing was learned
    frequency: int  # days of use
    last_used: int | None
    evidence_for: float
    evidence_against: float
    terms: list[str]
    children: list["TopicView"]


class MarkView(Struct, frozen=True):
    search: str
    result: str
    title: str
    url: str
    value: int


class ProfileView(Struct, frozen=True):
    paused: bool
    affinities: dict[str, float]
    topics: list[TopicView]
    other_terms: list[str]  # from pages with no topic
    sites: dict[str, SiteRule]
    ratings: list[MarkView]
    bookmarks: list[MarkView]


class EditRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """An `edit` event without its id, time and user."""

    action: EditAction
    topic: Id | None = None
    value: Probability | None = None
    affinities: dict[Id, Probability] | None = None
    site: Id | None = None
    rule: SiteRule | None = None


class LabelledPage(Struct, frozen=True, omit_defaults=True):
    topic: Id
    title: str = ""
    snippet: str = ""
    url: str = ""


class DirectoryRow(Struct, frozen=True):
    url: Id
    topic: Id


class TopicSetup(Struct, frozen=True):
    taxonomy: dict[str, str] | None = None  # None for the one that is shipped
    pages: list[LabelledPage] = []
    directory_rows: int = 0


class TopicChange(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is. `reset` first returns to what is shipped."""

    taxonomy: dict[str, str] | None = None
    pages: list[LabelledPage] | None = None
    directory: list[DirectoryRow] | None = None
    reset: bool = False


class TopicSummary(Struct, frozen=True):
    topics: dict[str, str]
    labelled_pages: int
    directory_rows: int
