"""Intently's own JSON for events and requests."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from math import isfinite
from typing import Any, TypeVar, cast

import msgspec

from intently.errors import InputError
from intently.logs.json_records import holds_array, split_array
from intently.records.events import Event, Survey
from intently.records.replies import RankRequest
from intently.records.roles import as_text
from intently.records.surveys import check_ratings

T = TypeVar("T")
_IDS = ("id", "user", "session", "search", "result", "query", "context", "topic")
_TEXTS = ("url", "title", "snippet", "excerpt", "referrer")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_event(source: object) -> Event:
    """From JSON text, or from the dictionary that it would give."""
    event = parse_as(source, cast(type[Event], Event))
    if type(event) is Survey:
        check_ratings(event.ratings)
    return event


def parse_rank_request(source: object) -> RankRequest:
    return parse_as(source, RankRequest)


def split_events(body: bytes) -> list[bytes]:
    """A JSON array, one JSON object, or JSON Lines."""
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    if holds_array(body[:100].decode(errors="replace")):
        try:
            return list(map(bytes, split_array(body)))
        except InputError as error:
            raise InputError(_broken_text(body) or str(error)) from None
    if not body.startswith(b"{"):
        raise InputError("the body must be a JSON array of events, or JSON Lines")
    try:
        return [bytes(msgspec.json.decode(body, type=msgspec.Raw))]
    except (msgspec.DecodeError, RecursionError):
        return [line for line in body.splitlines() if line.strip()]


@cache
def _decoder(kind: type[T]) -> Callable[[str | bytes], T]:
    return msgspec.json.Decoder(kind).decode


def parse_as(source: Any, kind: type[T]) -> T:
    if (
        isinstance(source, dict)
        and isinstance(value := source.get("value"), float)
        and not isfinite(value)
    ):
        raise InputError("`value` must be a finite number")  # JSON would make it null, which unsets
    try:
        text = source if isinstance(source, str | bytes) else msgspec.json.encode(source)
        try:
            return cast(T, _decoder(cast(Any, kind))(text))
        except msgspec.ValidationError as error:  # the rarer spellings take the slower way
            try:
                record = msgspec.json.decode(text)
            except msgspec.ValidationError:  # a number out of range, which only `error` names
                raise error from None
            return msgspec.convert(_tidy(record), kind)
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except (msgspec.MsgspecError, TypeError, ValueError) as error:
        raise InputError(_broken_text(source) or str(error)) from None


def _broken_text(source: Any) -> str | None:
    """Names the field with undecodable bytes or half an emoji, which msgspec does not."""
    with suppress(ValueError, RecursionError):
        if isinstance(source, bytes):
            source = source.decode(errors="surrogateescape")
        for path, text in _strings(json.loads(source) if isinstance(source, str) else source, "$"):
            if _SURROGATE.search(text):
                return f"Text is not valid Unicode - at `{_SURROGATE.sub('?', path)}`"
    return None


def _strings(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(item, f"{path}.{key}")
    elif isinstance(value, list):
        for n, item in enumerate(value):
            yield from _strings(item, f"{path}[{n}]")


def _tidy(record: Any) -> Any:
    if not isinstance(record, dict):
        return record
    tidy = {key: value for key, value in record.items() if value is not None}
    for key in _IDS:
        if key in tidy:
            tidy[key] = _as_id(tidy[key])
    for key in _TEXTS:
        if key in tidy:
            tidy[key] = as_text(tidy[key], first_only=key in ("url", "referrer"))
    if isinstance(tidy.get("time"), str | float):
        tidy["time"] = epoch_milliseconds(tidy["time"])
    if tidy.get("type") == "survey" and isinstance(ratings := tidy.get("ratings"), dict):
        check_ratings(ratings)  # msgspec would not name the factor
    for key in ("results", "order"):
        if isinstance(items := tidy.get(key), list):
            tidy[key] = [_tidy_item(item) for item in items]
    return tidy


def _tidy_item(item: Any) -> Any:
    if isinstance(item, dict):
        return _tidy({key: item[key] for key in ("id", *_TEXTS, "fields") if key in item})
    return _as_id(item)


def _as_id(value: Any) -> Any:
    return str(value) if type(value) is int else value


def epoch_milliseconds(time: str | float) -> int:
    """A time without a zone is in UTC."""
    if not isinstance(time, str):
        return round(time)
    if time.isascii() and time.isdigit() and 8 < len(time) < 20:
        return int(time)
    try:
        moment = datetime.fromisoformat(time.strip().upper())
    except ValueError:
        raise InputError(
            f"`time` {time[:40]!r} is neither ISO 8601 nor epoch milliseconds"
        ) from None
    return round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)
