"""Dates and times, as programs and spreadsheets spell them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from zoneinfo import ZoneInfo

from intently.logs.files import FileError
from intently.records.events import YEAR_10000_MS
from intently.records.imports import DateOrder

_EPOCH, _SERIAL_EPOCH = datetime(1970, 1, 1, tzinfo=UTC), datetime(1899, 12, 30)
_MILLISECOND, _YEAR_1971_MS = timedelta(milliseconds=1), 31_536_000_000
_EPOCH_DIGITS = {9: 0, 10: 0, 12: 3, 13: 3, 15: 6, 16: 6, 18: 9, 19: 9}  # those below a second
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:n]: k for k, name in enumerate(_MONTHS.split(), 1) for n in (3, 4, 9)}
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|at|t")
_NUMBER = re.compile(r"([0-9]{1,19})(?:[.,]([0-9]{1,20}))?")
_COMPACT = re.compile(r"(19|20)\d{6}(\d{4}|\d{6})?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_CLOCK = re.compile(
    r"(?<!\d)(\d\d?(?::\d\d){1,2}|\d\d?(?= ?[ap]\.?m\b))(?:[.,](\d{1,9}))?"
    r"(?:\s*([ap])\.?m\b\.?)?\s*(z|utc|gmt)?\s*([+-]\d\d?(?::?\d\d)?)?(?: \(.*\))?",
    re.IGNORECASE,
)


class Times:
    def __init__(self, zone: str, order: DateOrder | None = None) -> None:
        """`zone` is that of times which state none."""
        try:
            self._zone = UTC if zone == "UTC" else ZoneInfo(zone)
        except (LookupError, ValueError, OSError):
            raise FileError(f"--time-zone: {zone!r} is no zone such as Europe/Paris") from None
        self.order = order

    def milliseconds(self, text: str, day: str = "") -> int:
        """`day` is used where `text` is only a time of day. Raises ValueError with the reason."""
        try:
            if day and (clock := _time_of_day(text)):
                moment = datetime.combine(self._moment(day), clock)
            else:
                moment = self._moment(text)
        except OverflowError:
            raise ValueError("is not a date and time") from None
        if moment.tzinfo is None:
            moment = datetime.combine(moment, moment.time(), self._zone)  # quicker than `replace`
        since = (moment - _EPOCH) // _MILLISECOND
        if not _YEAR_1971_MS <= since < YEAR_10000_MS:
            raise ValueError("is not between the years 1971 and 9999")
        return since

    def _moment(self, text: str) -> datetime:
        if text[4:5] == "-" or text[8:9] == "T":
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        if number := _NUMBER.fullmatch(text):
            return _from_number(number[1], number[2] or "")
        if len(text) > 100:
            raise ValueError("is not a date and time")
        if clock := _CLOCK.search(text):
            rest = f"{text[: clock.start()]} {text[clock.end() :]}"
            return datetime.combine(_day(rest, self.order), _clock(*clock.groups()))
        return datetime.combine(_day(text, self.order), time())


def possible_orders(text: str) -> tuple[DateOrder, ...]:
    """Both for 03/04/2026, one for 25/04/2026, and none where the order does not matter."""
    found = None if text[4:5] == "-" and text[:4].isdigit() else _YEAR_LAST.search(text)
    if not found or (first := int(found[1])) == (second := int(found[3])):
        return ()
    if first > 12:
        return ("dmy",) if second <= 12 and first <= 31 else ()
    return ("dmy", "mdy") if second <= 12 else ("mdy",) if second <= 31 else ()


def _from_number(whole: str, fraction: str) -> datetime:
    if len(whole) == 5:  # a spreadsheet's count of days: few decimals cannot hold milliseconds
        seconds = round(float(f"{whole}.{fraction}0") * 86_400, 3 if len(fraction) > 8 else 0)
        return _SERIAL_EPOCH + timedelta(milliseconds=round(seconds * 1000))
    if _COMPACT.fullmatch(whole):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{whole[:8]}T{whole[8:] or '00'}")
    elif (small := _EPOCH_DIGITS.get(len(whole))) is not None:
        return _EPOCH + _MILLISECOND * int(f"{whole}{fraction}000"[: len(whole) - small + 3])
    raise ValueError("is not a date and time")


def _time_of_day(text: str) -> time | None:
    if clock := _CLOCK.fullmatch(text):
        return _clock(*clock.groups())
    if (number := _NUMBER.fullmatch(text)) and number[1] == "0":
        return _from_number("00000", number[2] or "").time()
    return None


@lru_cache(maxsize=100_000)  # a day's seconds
def _clock(digits: str, fraction: str | None, half: str | None, utc: str, offset: str) -> time:
    hour, minute, second, *_ = map(int, f"{digits}:0:0".split(":"))
    zone = UTC if utc else None
    with suppress(ValueError):
        if offset:
            size = offset[1:].replace(":", "")
            hours, minutes = divmod(int(size), 100) if len(size) > 2 else (int(size), 0)
            zone = timezone(timedelta(hours=hours, minutes=minutes) * int(offset[0] + "1"))
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half in "pP")
        if not fraction or digits.count(":") == 2:  # 23:45.6 is a spreadsheet's minutes and seconds
            return time(hour, minute, second, int(f"{fraction or ''}000000"[:6]), zone)
    raise ValueError("has no valid time of day")


@lru_cache(maxsize=10_000)
def _day(text: str, order: DateOrder | None) -> date:
    parts = [p for p in re.findall(r"\d+|[^\W\d_]+", text.lower()) if not _FILLER.fullmatch(p)]
    if not parts:
        raise ValueError("has no date: name its column with --column date=NAME")
    names, numbers = [p for p in parts if p in _MONTH], [p for p in parts if p.isdecimal()]
    if len(parts) != 3 or len(names) > 1 or len(names) + len(numbers) != 3:
        raise ValueError("is not a date and time")
    is_year_first = len(numbers[0]) == 4
    year = numbers.pop(0 if is_year_first else -1)
    if names:
        month, day = _MONTH[names[0]], int(numbers[0])
    else:
        month, day = map(int, numbers)
        if not is_year_first and order is None and month != day:
            raise ValueError("could have the day or the month first: see --dates")
        if not is_year_first and order == "dmy":
            month, day = day, month
    century = 0 if len(year) != 2 else 2000 if int(year) < 70 else 1900
    try:
        return date(century + int(year), month, day)
    except ValueError:
        reading = f" in the order {order}" if order and not (names or is_year_first) else ""
        raise ValueError(f"is not a date{reading}") from None
