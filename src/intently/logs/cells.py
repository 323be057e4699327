"""The values in a click table's cells. Each raises ValueError with what is wrong."""

import re
from functools import lru_cache

from intently.records.events import MAX_ID_CHARACTERS

# How databases and data frames write that there is nothing.
EMPTY = frozenset(
    ["", "-", "NULL", "null", "\\N", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None"]
)
_YES = "1 1.0 1,0 1.00 1,00 true t yes y x on ✓ wahr vrai verdadero ja oui sí click clicked"
_NO = "0 0.0 0,0 0.00 0,00 false f no n off falsch faux falso nein non impression shown search"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_ROUNDED = re.compile(r"-?\d([.,]\d+)?[Ee]\+\d+")
_WHOLE = re.compile(r"([0-9]{1,6})(?:[.,]0{1,2}|\.0{4,})?")
_DECIMAL = re.compile(r"[0-9]*\.?[0-9]+(?:[Ee][+-]?[0-9]+)?|[0-9]+,(?![0-9]{3}$)[0-9]+")
_GROUPED = re.compile(r"[0-9]{1,3}([,.'\s])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")  # 1,250.5
_DURATION = re.compile(r"([0-9]{1,4}):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)")


def identifier(cell: str) -> str | None:
    if cell in EMPTY:
        return None
    if len(cell) > MAX_ID_CHARACTERS:
        raise ValueError(f"is over {MAX_ID_CHARACTERS:,} characters")
    if "+" in cell and _ROUNDED.fullmatch(cell):
        raise ValueError("is an id that a spreadsheet has rounded: save the column as text")
    # One empty cell makes a data frame write a column of whole numbers as decimals.
    return cell[:-2] if cell[-2:] == ".0" and cell[:-2].isdigit() else cell


def flag(cell: str) -> bool:
    value = cell not in EMPTY and _FLAGS.get(cell.lower())
    if value is None:
        raise ValueError("is neither yes nor no (1 or 0, true or false)")
    return value


@lru_cache(maxsize=1000)
def rank(cell: str) -> int | None:
    if cell in EMPTY:
        return None
    if not (whole := _WHOLE.fullmatch(cell)):
        raise ValueError("is not a whole number from 0 to 999999")
    return int(whole[1])


def is_zero(cell: str) -> bool:
    return cell[:1] == "0" and not cell.strip("0.,")


def seconds(cell: str, per_second: int = 1) -> float | None:
    if cell in EMPTY:
        return None
    if parts := _DURATION.fullmatch(cell):
        return int(parts[1]) * 3600 + int(parts[2]) * 60 + float(parts[3])
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    if _DECIMAL.fullmatch(cell) and (value := float(cell.replace(",", ".")) / per_second) <= 1e9:
        return value
    raise ValueError("is not a length of time such as 12.5 or 0:01:30")
