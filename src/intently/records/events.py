"""Events: the only truth. Everything else is derived from them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

MAX_QUERY_CHARACTERS = 2000
YEAR_10000_MS = 253_402_300_800_000

Id = Annotated[str, Meta(min_length=1, max_length=2048)]
Query = Annotated[str, Meta(max_length=MAX_QUERY_CHARACTERS)]
Time = Annotated[int, Meta(ge=0, lt=YEAR_10000_MS)]  # epoch milliseconds
Int64 = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Scalar = str | Int64 | float | bool | None
Fields = dict[str, Scalar | list[Scalar]]
Factor = Literal["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10"]


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """One entry of an engine's list. It needs an `id` or a `url`."""

    id: Annotated[str, Meta(max_length=2048)] = ""
    url: str = ""
    title: str = ""
    snippet: str = ""
    fields: Fields | None = None

    def __post_init__(self) -> None:
        if not self.id:
            if not self.url:
                raise ValueError("A result needs an `id` or a `url`")
            structs.force_setattr(self, "id", self.url[:2048])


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
    id: Id
    time: Time | None = None

    def __post_init__(self) -> None:
        refuse_epoch_seconds(self.time)

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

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
    """`results` is the engine's order, and `order` is Intently's where it differs."""

    query: Query | None = None
    context: Query | None = None
    results: list[Result]
    order: list[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.order and not {result.id for result in self.results}.issuperset(self.order):
            raise ValueError("`order` names a result that is not in `results`")


class Interaction(Act, frozen=True, kw_only=True):
    search: Id


class Shown(Interaction, frozen=True, kw_only=True):
    """What was really on screen, after filtering, paging or grouping."""

    results: list[Id]
    view: Id | None = None
    page: Annotated[int, Meta(ge=1, le=1_000_000)] = 1


class Click(Interaction, frozen=True, kw_only=True):
    result: Id


class Dwell(Interaction, frozen=True, kw_only=True):
    result: Id
    seconds: Annotated[float, Meta(ge=0, le=1e9)]


class Conversion(Interaction, frozen=True, kw_only=True):
    """A purchase, download, booking or the like."""

    result: Id
    action: Id = "purchase"


class Visit(Interaction, frozen=True, kw_only=True):
    url: Annotated[str, Meta(min_length=1)]
    referrer: str = ""
    title: str = ""
    excerpt: str = ""


class Survey(Interaction, frozen=True, kw_only=True):
    ratings: dict[Factor, Annotated[int, Meta(ge=1, le=10)]]


AnyInteraction = Shown | Click | Dwell | Conversion | Visit | Survey
Event = Document | Search | AnyInteraction


def person_key(user: str | None, session: str | None) -> str | None:
    """One namespace for named users and anonymous visitors."""
    if user is not None:
        return "u:" + user
    return None if session is None else "s:" + session


def refuse_epoch_seconds(time: int | None) -> None:
    # As milliseconds these fall in one spring of 1970; as seconds, in 2001 to 2286.
    if time is not None and 10**9 <= time < 10**10:
        raise ValueError(f"`time` {time} looks like seconds: send milliseconds or ISO 8601")


def owner_of(interaction: Interaction, searcher: str | None) -> str | None:
    """An interaction without a user belongs to whoever made its search."""
    return interaction.person if interaction.user else searcher or interaction.person
