"""What the readers of other tools' JSON events share."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from intently.errors import InputError
from intently.logs.json_records import json_records
from intently.logs.log_file import LogFile, Record, Translated, derived_id, record_of
from intently.logs.native import epoch_milliseconds
from intently.records.events import (
    MAX_ID_CHARACTERS,
    YEAR_10000_MS,
    AnyInteraction,
    Bookmark,
    Click,
    Conversion,
    Int64,
    Pointer,
    Rating,
    Search,
)

ForeignId = Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)] | Int64 | None
Timestamp = str | Int64 | float | None
Meaning = tuple[Callable[..., AnyInteraction], dict[str, Any]]

UNKNOWN_ACTION = "an action that says nothing of a result"
NO_SEARCH = "neither a search nor a person"
RECORDS_LOOKED_AT = 20

_CONVERSIONS = "purchase buy order checkout add_to_cart cart conversion download booking watch"
_NAMES: list[tuple[str, Meaning]] = [
    ("click click_through item_click product_click result_click", (Click, {})),
    ("hover item_hover product_hover result_hover", (Pointer, {"action": "hover"})),
    ("result_select", (Pointer, {"action": "select"})),
    ("result_drag", (Pointer, {"action": "drag"})),
    ("result_scroll", (Pointer, {"action": "scroll"})),
    ("like", (Rating, {"value": 1})),
    ("dislike", (Rating, {"value": -1})),
    ("unlike", (Rating, {"value": 0})),
    ("bookmark favorite favourite save wishlist add_to_wishlist", (Bookmark, {})),
    ("unbookmark", (Bookmark, {"value": 0})),
    *((name, (Conversion, {"action": name})) for name in _CONVERSIONS.split()),
]
_SEPARATORS = str.maketrans("", "", "_- ")
_MEANINGS = {
    spelling: meaning
    for names, meaning in _NAMES
    for name in names.split()
    for spelling in (name, name.translate(_SEPARATORS))
}


def meaning_of(action: str) -> Meaning | None:
    """Sites name their own actions: `addToCart` and `Add to cart` are `add_to_cart`."""
    return _MEANINGS.get(action) or _MEANINGS.get(action.lower().translate(_SEPARATORS))


def as_id(value: str | int | None) -> str | None:
    return None if value is None or value == "" else str(value)


def time_of(timestamp: str | float | None) -> int:
    if timestamp is None:
        raise InputError("`timestamp` is missing")
    time = timestamp
    try:
        if isinstance(time, str):
            is_number = time[:10].isdigit() and len(time) >= 10
            time = float(time) if is_number else epoch_milliseconds(time)
        # As milliseconds these would fall in 1970.
        time = round(time * 1000 if 10**9 <= time < 10**10 else time)
    except (InputError, ValueError, OverflowError):
        time = -1
    if not 0 <= time < YEAR_10000_MS or 10**9 <= time < 10**10:
        raise InputError(
            f"`timestamp` {str(timestamp)[:40]!r} is neither ISO 8601 nor epoch milliseconds"
        )
    return time


def lone_search(
    id: str, time: int, user: str | None, session: str | None, query: str | None
) -> Search:
    """For an act that names no search, as it still tells what the person likes."""
    return Search(
        id=derived_id("search", id, time, user, session),
        time=time,
        user=user,
        session=session,
        query=query,
        results=[],
        partial=True,
    )


def first_objects(file: LogFile) -> Iterator[dict[str, Any]]:
    if '"' not in file.head_text:
        return
    with suppress(InputError):
        for _, text in islice(json_records(file.unwatched()), RECORDS_LOOKED_AT):
            with suppress(ValueError, RecursionError):
                yield msgspec.json.decode(text, type=dict[str, Any])


def read_with(
    translate: Callable[[str], Translated], file: LogFile, if_changed: str = ""
) -> Iterator[Record]:
    for line, text in json_records(file):
        try:
            found = translate(text if text.isascii() else file.check(text, line))
        except InputError as error:
            yield Record(line, (), text, str(error))
        else:
            yield record_of(line, found, text, if_changed)
