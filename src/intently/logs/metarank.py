"""Metarank's events: items, rankings and interactions."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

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
    MAX_QUERY_CHARACTERS,
    Document,
    Id,
    Int64,
    Result,
    Scalar,
    Search,
)
from intently.records.roles import USUAL_NAMES, as_text

USER_DETAILS = "details of a user, which Intently does not keep"
IMPRESSION = "an impression, which its ranking stands for"
_KINDS = ("item", "user", "ranking", "interaction")
_SCORES = ("relevancy", "label")  # these describe one ranking, not the item


class _Field(Struct, gc=False):
    name: str
    value: Scalar | list[Scalar] = None


class _Listed(Struct, gc=False):
    id: Id | Int64
    fields: list[_Field] | None = None


class _Entry(Struct, gc=False):
    event: Literal["item", "user", "ranking", "interaction"]
    id: ForeignId = None
    timestamp: Timestamp = None
    user: ForeignId = None
    session: ForeignId = None
    fields: list[_Field] | None = None
    item: ForeignId = None
    items: list[_Listed] | None = None
    ranking: ForeignId = None
    type: Id | None = None


def recognises(file: LogFile) -> bool:
    return any(record.get("event") in _KINDS for record in first_objects(file))


def read(file: LogFile) -> Iterator[Record]:
    return read_with(_translate, file)


def _translate(text: str) -> Translated:
    entry = parse_as(text, _Entry)
    if entry.event == "user":
        return USER_DETAILS
    time = time_of(entry.timestamp)
    if entry.event == "interaction":
        return _interaction(entry, time)
    if entry.event == "ranking":
        return (_search(entry, time),)
    fields = {field.name: field.value for field in entry.fields or ()}
    return (Document(id=_needed(entry.item, "item"), time=time, **_described(fields)),)


def _needed(value: str | int | None, name: str) -> str:
    if (text := as_id(value)) is None:
        raise InputError(f"`{name}` is missing")
    return text


def _described(fields: dict[str, Any]) -> dict[str, Any]:
    """Takes the text out of the fields."""
    parts: dict[str, Any] = {}
    for part, role in (("url", "url"), ("title", "title"), ("snippet", "text")):
        for name in USUAL_NAMES[role]:
            if name in fields and isinstance(
                text := as_text(fields[name], first_only=part == "url"), str
            ):
                parts[part] = text
                del fields[name]
                break
    return parts | {"fields": fields or None}


def _search(entry: _Entry, time: int) -> Search:
    if entry.items is None:
        raise InputError("`items` is missing")
    query = next((as_text(f.value) for f in entry.fields or () if f.name == "query"), None)
    if query is not None and not (isinstance(query, str) and len(query) <= MAX_QUERY_CHARACTERS):
        raise InputError(
            f"the field `query` must be text of at most {MAX_QUERY_CHARACTERS:,} characters"
        )
    return Search(
        id=_needed(entry.id, "id"),
        time=time,
        user=as_id(entry.user),
        session=as_id(entry.session),
        query=query or None,
        results=list(map(_result, entry.items)),
    )


def _result(item: _Listed) -> Result:
    for field in item.fields or ():
        if field.name not in _SCORES:
            fields = {f.name: f.value for f in item.fields or () if f.name not in _SCORES}
            return Result(str(item.id), **_described(fields))
    return Result(str(item.id))


def _interaction(entry: _Entry, time: int) -> Translated:
    action, result = _needed(entry.type, "type"), _needed(entry.item, "item")
    if (meaning := meaning_of(action)) is None:
        return IMPRESSION if action == "impression" else UNKNOWN_ACTION
    user, session = as_id(entry.user), as_id(entry.session)
    id, search = as_id(entry.id), as_id(entry.ranking)
    if id is None or id == search:  # Metarank lets one request's id serve for both
        id = derived_id("metarank", action, time, user, session, search, result)
    before = []
    if search is None:
        if not (user or session):
            return NO_SEARCH
        before = [lone_search(id, time, user, session, None)]
        search = before[0].id
    kind, details = meaning
    act = kind(
        id=id, time=time, user=user, session=session, search=search, result=result, **details
    )
    return (*before, act)
