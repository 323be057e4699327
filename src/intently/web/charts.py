"""Where the marks of a line chart go. `charts.html` draws them, so that no plotting library is loaded."""

from collections.abc import Sequence
from datetime import date
from math import ceil, floor, log10
from typing import NamedTuple

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 440, 170, 46, 14, 10, 24
MOST_DOTS = 45


class Dot(NamedTuple):
    x: float
    y: float
    told: str


class Line(NamedTuple):
    name: str
    points: str
    dots: list[Dot]


class Chart(NamedTuple):
    lines: list[Line]
    levels: list[tuple[float, str]]
    dates: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT


def round_levels(low: float, high: float) -> list[float]:
    """A few round numbers that take in 0 and both ends."""
    low, high = min(low, 0), max(high, 0) if low or high else 1
    power = 10 ** floor(log10((high - low) / 4))
    step = next(power * n for n in (1, 2, 5, 10) if power * n * 4 >= high - low)
    return [n * step for n in range(floor(low / step), ceil(high / step) + 1)]


def _figure(value: float, style: str) -> str:
    return (
        f"{value:.0%}" if style == "%" else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    )


def line_chart(
    rows: Sequence[object], when: str, fields: dict[str, str], style: str = ""
) -> Chart | None:
    """A line for each named field, over the dates in the field `when`. None if it would be empty."""
    dates = [getattr(row, when) for row in rows]
    series = {name: [getattr(row, field) for row in rows] for name, field in fields.items()}
    known = [value for values in series.values() for value in values if value is not None]
    if not known:
        return None
    levels = round_levels(min(known), max(known))
    days = [date.fromisoformat(day).toordinal() for day in dates]

    def x(day: int) -> float:
        along = (day - days[0]) / (days[-1] - days[0]) if days[1:] else 0.5
        return round(LEFT + along * (WIDTH - LEFT - RIGHT), 1)

    def y(value: float) -> float:
        up = (value - levels[0]) / (levels[-1] - levels[0])
        return round(HEIGHT - BOTTOM - up * (HEIGHT - BOTTOM - TOP), 1)

    lines = []
    for name, values in series.items():
        dots = [
            Dot(x(day), y(value), f"{written}: {_figure(value, style)}")
            for day, written, value in zip(days, dates, values, strict=True)
            if value is not None
        ]
        points = " ".join(f"{dot.x},{dot.y}" for dot in dots)
        lines.append(Line(name, points, dots if len(dots) <= MOST_DOTS else []))
    ends = {x(days[n]): dates[n] for n in (0, -1)}
    return Chart(lines, [(y(level), _figure(level, style)) for level in levels], list(ends.items()))
