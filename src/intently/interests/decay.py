"""Forward decay: later evidence is stored larger, so that sums never depend on their order."""

MINUTE_MS, DAY_MS = 60_000, 86_400_000
LONG_HALF_LIFE_MS, SHORT_HALF_LIFE_MS = 60 * DAY_MS, 20 * MINUTE_MS
_ANCHOR_MS = 1_600_000_000_000


def growth(time: int) -> float:
    """Multiply by this to store a weight, and divide by it to read one at that time."""
    return float(2 ** min(max((time - _ANCHOR_MS) / LONG_HALF_LIFE_MS, -400), 400))
