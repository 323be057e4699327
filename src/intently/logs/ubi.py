"""Queries and events of User Behavior Insights (UBI), in version 1.3 and the older spellings."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from intently.errors import InputError
from intently.logs.foreign import (
    NO_SEARCH,
    UNKNOWN_ACTION,
    ForeignId,
    Timestamp,
    as_id,
    first_objects,
    lone_search,
    meaning_of,
    read_with,
    time_of,
)
from intently.logs.log_file import LogFile, Record, Translated, derived_id
from intently.logs.native import parse_as
from intently.records.events import (
    MAX_ID_CHARACTERS,
    Click,
    Conversion,
    Document,
    Dwell,
    Event,
    Id,
    Int64,
    Query,
    Result,
    Search,
    Shown,
)

BULK_LINE = "a bulk `index` line"
COUNTS_ONLY = "a request for counts, with `size` 0"
SEARCH_EVENT = "a `search` event, which its query record stands for"
NO_RESULT = "no `object_id`"
MAX_ORDINAL = 999_999
_OWN_KEYS = {"action_name", "user_query", "query_response_hit_ids", "query_response_object_ids"}


class _Object(Struct, gc=False):
    object_id: ForeignId = None
    description: Any = None
    title: Any = None
    url: Any = None


class _Position(Struct, gc=False):
    ordinal: Any = None


class _Attributes(Struct, gc=False):
    user_id: ForeignId = None
    session_id: ForeignId = None
    object: _Object | None = None
    position: _Position | Int64 | None = None
    dwell_time: Any = None
    intently_context: Query | None = None


class _Entry(Struct, gc=False):
    """A query, an event, or what OpenSearch puts around them."""

    action_name: Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)] | None = None
    message_type: Any = None
    timestamp: Timestamp = None
    query_id: ForeignId = None
    client_id: ForeignId = None
    session_id: ForeignId = None
    user_id: ForeignId = None
    user_query: Query | Int64 | None = None
    query: Any = None  # the request that the engine got
    query_response_id: ForeignId = None
    query_response_hit_ids: list[Id | Int64] | None = None
    query_response_object_ids: list[Id | Int64] | None = None
    query_response_objects_ids: list[Id | Int64] | None = None
    query_attributes: _Attributes | str | None = None
    event_attributes: _Attributes | None = None
    index: Any = None
    create: Any = None
    source: "_Entry | None" = field(default=None, name="_source")


_NO_ATTRIBUTES, _NO_OBJECT = _Attributes(), _Object()


def recognises(file: LogFile) -> bool:
    return any(
        isinstance(inner := record.get("_source", record), dict) and not _OWN_KEYS.isdisjoint(inner)
        for record in first_objects(file)
        if record.get("type") not in ("search", "click", "document")
    )


def read(file: LogFile) -> Iterator[Record]:
    return read_with(translate, file, "its `query_id` names another list")


def translate(source: object, *, is_live: bool = False) -> Translated:
    """A live query needs no `timestamp`: it is happening now."""
    entry = parse_as(source, _Entry)
    entry = entry.source or entry
    if entry.action_name:
        return _event(entry, entry.action_name)
    hits = entry.query_response_hit_ids
    if hits is None:
        hits = entry.query_response_object_ids or entry.query_response_objects_ids
    # Events repeat the `user_query`, and one that lost its name must not pass for the query.
    if (entry.user_query is not None or hits is not None) and entry.event_attributes is None:
        return _query(entry, hits, is_live)
    if isinstance(entry.index, dict) or isinstance(entry.create, dict):
        return BULK_LINE
    raise InputError("a query needs `user_query`, and an event needs `action_name`")


def _who(entry: _Entry, more: _Attributes) -> tuple[str | None, str | None]:
    """Queries have no `session_id`, so it is the client that ties them to their events."""
    return (
        as_id(entry.user_id) or as_id(more.user_id),
        as_id(entry.client_id) or as_id(entry.session_id) or as_id(more.session_id),
    )


def _query(entry: _Entry, hits: list[str | int] | None, is_live: bool) -> Translated:
    if not hits and isinstance(entry.query, str) and '"size":0,' in entry.query[:40]:
        return COUNTS_ONLY  # for facets, under the same `query_id` as the list
    more = entry.query_attributes
    more = more if isinstance(more, _Attributes) else _NO_ATTRIBUTES
    user, session = _who(entry, more)
    time = None if is_live and entry.timestamp is None else time_of(entry.timestamp)
    query, id = as_id(entry.user_query), as_id(entry.query_id)
    if id is None and time is None:
        raise InputError("a query needs a `query_id` or a `timestamp`")
    # Nothing can follow an empty response, and sites reuse its `query_id` for one with results.
    found_nothing = hits == [] and bool(entry.query_response_id)
    if found_nothing:
        id = derived_id("ubi", id, entry.query_response_id)
    search = Search(
        id=id or derived_id("ubi", time, user, session, query, hits, more.intently_context),
        time=time,
        user=user,
        session=session,
        query=query,
        context=more.intently_context,
        results=[Result(str(hit)) for hit in hits or ()],
        partial=not (hits or found_nothing),
    )
    return (search,)


def _event(entry: _Entry, action: str) -> Translated:
    more = entry.event_attributes or _NO_ATTRIBUTES
    thing, ordinal = more.object or _NO_OBJECT, _ordinal(more.position)
    name = action.lower()
    kind, details = meaning_of(action) or (None, {})
    if entry.message_type == "CONVERSION" and name not in ("click", "impression"):
        kind, details = Conversion, details if kind is Conversion else {"action": action}
    elif name == "impression":
        # Ordinals start at 0 in some logs and at 1 in others. This keeps the order of both.
        kind, details = Shown, {"position": None if ordinal is None else ordinal + 1}
    elif kind is Click:
        details = {"position": None if ordinal is None else ordinal or 1}
    elif name == "dwell":
        kind, details = Dwell, {"seconds": _seconds(more.dwell_time)}
    elif kind is None:
        return SEARCH_EVENT if name in ("search", "on_search") else UNKNOWN_ACTION
    result = as_id(thing.object_id)
    if result is None:
        return NO_RESULT
    time, (user, session) = time_of(entry.timestamp), _who(entry, more)
    search = as_id(entry.query_id)
    query = None if search else as_id(entry.user_query)
    id = derived_id("ubi", action, time, user, session, search, query, result, *details.values())
    events: list[Event] = []
    if search is None:
        if kind is Shown or not (user or session or query):
            return NO_SEARCH
        events.append(lone_search(id, time, user, session, query))
        search = events[0].id
    which = {"results": [result]} if kind is Shown else {"result": result}
    events.append(
        kind(id=id, time=time, user=user, session=session, search=search, **which, **details)
    )
    if title := _text(thing.title) or _text(thing.description):
        # At time 0, it gives way to any document from the catalogue.
        events.append(Document(id=result, time=0, url=_text(thing.url), title=title))
    return events


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _ordinal(position: _Position | int | None) -> int | None:
    ordinal = position.ordinal if isinstance(position, _Position) else position
    if isinstance(ordinal, dict):
        ordinal = ordinal.get("index")
    if isinstance(ordinal, str) and ordinal.isdecimal() and len(ordinal) < 10:
        ordinal = int(ordinal)
    if isinstance(ordinal, (int, float)) and 0 <= ordinal <= MAX_ORDINAL:
        return int(ordinal)
    return None


def _seconds(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1e9:
        raise InputError("`event_attributes.dwell_time` must be a number of seconds")
    return float(value)
