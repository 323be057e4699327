"""Intently's events as UBI 1.3 queries and events."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from intently.bounded_cache import BoundedCache
from intently.logs.log_file import derived_id
from intently.records.events import (
    SERVED,
    Act,
    Bookmark,
    Click,
    Conversion,
    Dwell,
    Event,
    Interaction,
    Pointer,
    Rating,
    Search,
    Shown,
)

MAX_NAME, MAX_OBJECT_ID = 100, 256  # the schema's limits
UNKNOWN_ORDINAL = -1  # the schema wants a position with every object
LISTS_KEPT = 20_000
_EPOCH = datetime.fromtimestamp(0, UTC)
_RATINGS = {1: "like", -1: "dislike", 0: "unlike"}


def to_ubi(events: Iterable[Event]) -> Iterator[dict[str, Any]]:
    """Give them in time order. UBI has no place for documents, visits, surveys or edits."""
    lists = BoundedCache[str, list[str]](LISTS_KEPT)
    for event in events:
        if isinstance(event, Search):
            yield _query(event, lists.keep(event.id, event.ranking))
        elif isinstance(event, Shown):
            if event.view != SERVED:
                first = event.position or (1 if event.page == 1 else None)
                for n, result in enumerate(event.results):
                    place = first + n if first else _place(result, lists.get(event.search, []))
                    yield _event(event, "impression", result, place)
        elif isinstance(event, Click | Conversion | Dwell | Rating | Bookmark | Pointer):
            stated = event.position if isinstance(event, Click) else None
            place = stated or _place(event.result, lists.get(event.search, []))
            yield _event(event, _action(event), event.result, place)


def _query(search: Search, listed: list[str]) -> dict[str, Any]:
    record = {"user_query": search.query or "", **_common(search, search.id)}
    if listed or not search.partial:
        record["query_response_hit_ids"] = [_fitted(key, MAX_OBJECT_ID) for key in listed]
    if search.context:
        record["query_attributes"] = {"intently_context": search.context}
    return record


def _action(event: Interaction) -> str:
    if isinstance(event, Pointer):
        return f"result_{event.action}"
    if isinstance(event, Conversion):
        return _fitted(event.action, MAX_NAME)
    if isinstance(event, Rating):
        return _RATINGS[event.value]
    return "unbookmark" if isinstance(event, Bookmark) and not event.value else event.type


def _event(event: Interaction, action: str, result: str, place: int) -> dict[str, Any]:
    thing = {"object_id": _fitted(result, MAX_OBJECT_ID)}
    attributes: dict[str, Any] = {"object": thing, "position": {"ordinal": place}}
    record = {"action_name": action, **_common(event, event.search), "event_attributes": attributes}
    if isinstance(event, Click):
        thing |= {key: text for key, text in (("url", event.url), ("title", event.title)) if text}
    elif isinstance(event, Conversion):
        record["message_type"] = "CONVERSION"
    elif isinstance(event, Dwell):
        attributes["dwell_time"] = event.seconds
    return record


def _common(act: Act, search: str) -> dict[str, Any]:
    moment = (_EPOCH + timedelta(milliseconds=act.at)).isoformat(timespec="milliseconds")
    ids = {"query_id": search, "client_id": act.session, "user_id": act.user}
    named = {key: _fitted(id, MAX_NAME) for key, id in ids.items() if id is not None}
    return named | {"timestamp": moment.replace("+00:00", "Z")}


def _place(result: str, listed: list[str]) -> int:
    return listed.index(result) + 1 if result in listed else UNKNOWN_ORDINAL


def _fitted(id: str, most: int) -> str:
    """An id that is too long ends in its hash, so it still names one thing."""
    if len(id) <= most:
        return id
    digest = derived_id(id)
    return id[: most - len(digest)] + digest
