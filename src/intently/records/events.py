"""Events: the only truth. Everything else is derived from them."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct, structs

from intently.records.addresses import site_of
from intently.records.experiments import Trial

MAX_ID_CHARACTERS, MAX_QUERY_CHARACTERS = 2048, 2000
BOOKMARKS = "bookmarks"  # the context of a search that only holds an imported bookmark
SIMULATED = "simulated-"  # how the ids of simulated events and users begin
SERVED = "served"  # a view that says what a page held, where the screen may have shown less
LATEST_SECONDS = 10**10
YEAR_10000_MS = 253_402_300_800_000

Id = Annotated[str, Meta(min_length=1, max_length=MAX_ID_CHARACTERS)]
Query = Annotated[str, Meta(max_length=MAX_QUERY_CHARACTERS)]
Time = Annotated[int, Meta(ge=0, lt=YEAR_10000_MS)]  # epoch milliseconds
Place = Annotated[int, Meta(ge=1, le=1_000_000)]
Int64 = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Scalar = str | Int64 | float | bool | None
Fields = dict[str, Scalar | list[Scalar]]
QueryKind = Literal["navigational", "informational", "transactional"]
Factor = Literal["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10"]

Probability = Annotated[float, Meta(ge=0, le=1)]
SiteRule = Literal["raise", "lower", "pin", "block"]
EditAction = Literal[
    "set_topic", "remove_topic", "set_affinities", "set_site", "pause", "resume", "reset", "log_in"
]
# The first is needed. Leaving out the second takes an earlier edit back.
_EDIT_FIELDS = {
    "set_topic": ("topic", "value"),
    "remove_topic": ("topic",),
    "set_affinities": ("affinities",),
    "set_site": ("site", "rule"),
}


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """One entry of an engine's list. It needs an `id` or a `url`."""

    id: Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)] = ""
    url: str = ""
    title: str = ""
    snippet: str = ""
    fields: Fields | None = None

    def __post_init__(self) -> None:
        if not self.id:
            if not self.url:
                raise ValueError("A result needs an `id` or a `url`")
            structs.force_setattr(self, "id", self.url[:MAX_ID_CHARACTERS])


def refuse_epoch_seconds(time: int | None) -> None:
    # As milliseconds these fall in one spring of 1970; as seconds, in 2001 to 2286.
    if time is not None and 10**9 <= time < LATEST_SECONDS:
        raise ValueError(f"`time` {time} looks like seconds: send milliseconds or ISO 8601")


class BaseEvent(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="type",
    tag=str.lower,
    gc=False,
):
    type: ClassVar[str]
    id: Id
    time: Time | None = None

    def __init_subclass__(cls) -> None:
        cls.type = cls.__name__.lower()

    def __post_init__(self) -> None:
        if self.time is not None and self.time < LATEST_SECONDS:
            refuse_epoch_seconds(self.time)

    @property
    def at(self) -> int:
        """The time of a stored event, which always has one."""
        return self.time or 0


class Document(BaseEvent, frozen=True, kw_only=True):
    """Text and fields for results that come with an id alone."""

    url: str = ""
    title: str = ""
    snippet: str = ""
    fields: Fields | None = None


class Act(BaseEvent, frozen=True, kw_only=True):
    """Something that a person did."""

    user: Id | None = None
    session: Id | None = None
    # Sent by a browser, with no API key behind it.
    untrusted: bool = False

    @property
    def person(self) -> str | None:
        return person_key(self.user, self.session)


class Search(Act, frozen=True, kw_only=True):
    """`results` is the engine's order, and `order` is Intently's where it differs.

    A `partial` search comes from a log without its list. What was shown or clicked then adds to it.
    """

    query: Query | None = None
    context: Query | None = None
    results: list[Result]
    order: list[str] | None = None
    partial: bool = False
    experiment: Trial | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.order and not {result.id for result in self.results}.issuperset(self.order):
            raise ValueError("`order` names a result that is not in `results`")

    @property
    def ranking(self) -> list[str]:
        """The ids in the order that the reply had."""
        return [result.id for result in self.results] if self.order is None else self.order


class Interaction(Act, frozen=True, kw_only=True):
    search: Id


class Shown(Interaction, frozen=True, kw_only=True):
    """What was really on screen, after filtering, paging or grouping."""

    results: list[Id]
    view: Id | None = None
    page: Place = 1
    position: Place | None = None  # of the first, where a log reports results one by one


class Click(Interaction, frozen=True, kw_only=True):
    result: Id
    # What is known of the result, for a partial search.
    position: Place | None = None
    url: str = ""
    title: str = ""


class Dwell(Interaction, frozen=True, kw_only=True):
    result: Id
    seconds: Annotated[float, Meta(ge=0, le=1e9)]


class Conversion(Interaction, frozen=True, kw_only=True):
    """A purchase, download, booking or the like."""

    result: Id
    action: Id = "purchase"


class Rating(Interaction, frozen=True, kw_only=True):
    """A thumb up (1) or down (-1). A person's latest for a result counts, and 0 takes it back."""

    result: Id
    value: Literal[1, -1, 0]


class Bookmark(Interaction, frozen=True, kw_only=True):
    result: Id
    value: Literal[1, 0] = 1  # 0 takes it back


class Pointer(Interaction, frozen=True, kw_only=True):
    result: Id
    action: Literal["hover", "select", "drag", "scroll"]


class Visit(Interaction, frozen=True, kw_only=True):
    url: Annotated[str, Meta(min_length=1)]
    referrer: str = ""
    title: str = ""
    excerpt: str = ""


class Survey(Interaction, frozen=True, kw_only=True):
    ratings: dict[Factor, Annotated[int, Meta(ge=1, le=10)]]


class Edit(Act, frozen=True, kw_only=True):
    """A change that a person made to their own profile."""

    action: EditAction
    topic: Id | None = None
    value: Probability | None = None
    affinities: Annotated[dict[Id, Probability], Meta(max_length=1000)] | None = None
    site: Id | None = None
    rule: SiteRule | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.person is None:
            raise ValueError("An edit needs a `user` or a `session`")
        fields = _EDIT_FIELDS.get(self.action, ())
        for name in ("topic", "value", "affinities", "site", "rule"):
            if getattr(self, name) is not None and name not in fields:
                raise ValueError(f"`{name}` has no meaning for the action `{self.action}`")
        if fields and getattr(self, fields[0]) is None:
            raise ValueError(f"The action `{self.action}` needs `{fields[0]}`")
        if self.site is not None and not site_of(self.site):
            raise ValueError(f"`site` {self.site!r} is not a host name such as example.org")


AnyInteraction = Shown | Click | Dwell | Conversion | Rating | Bookmark | Pointer | Visit | Survey
Event = Document | Search | Edit | AnyInteraction


def person_key(user: str | None, session: str | None) -> str | None:
    """One namespace for named users and anonymous visitors."""
    if user is not None:
        return "u:" + user
    return None if session is None else "s:" + session


def owner_of(interaction: Interaction, searcher: str | None) -> str | None:
    """An interaction without a user belongs to whoever made its search."""
    return "u:" + interaction.user if interaction.user else searcher or interaction.person
