"""Days, counted from 1970 in UTC."""

from datetime import date

_FIRST = date(1970, 1, 1).toordinal()
LAST_DAY = date.max.toordinal() - _FIRST


def date_of(day: int) -> str:
    return date.fromordinal(_FIRST + day).isoformat()


def day_of(when: date) -> int:
    return when.toordinal() - _FIRST
