"""A limit on attempts in a period. Addresses stay in memory, and for that period only."""

from collections import Counter
from math import ceil
from time import monotonic

from litestar.exceptions import TooManyRequestsException


class RateLimit:
    def __init__(self, most: int, minutes: int = 1, counted: str = "requests") -> None:
        self._most, self._seconds, self._counted = most, 60 * minutes, counted
        self._period, self._counts = 0, Counter[str]()

    def count(self, key: str) -> None:
        period, second = divmod(int(monotonic()), self._seconds)
        if period != self._period:
            self._period, self._counts = period, Counter()
        self._counts[key] += 1
        if self._counts[key] > self._most:
            wait = self._seconds - second
            raise TooManyRequestsException(
                f"more than {self._most} {self._counted}: try again in {ceil(wait / 60)} min",
                headers={"Retry-After": str(wait)},
            )

    def uncount(self, key: str) -> None:
        self._counts[key] -= self._counts[key] > 0


class LoginThrottle:
    """The tightest limit is for one address and name, so that a stranger cannot easily lock anyone out."""

    def __init__(self) -> None:
        self._limits = [RateLimit(most, 15, "failed attempts") for most in (5, 30, 100)]

    def _keyed(self, address: str, name: str) -> list[tuple[RateLimit, str]]:
        return list(
            zip(self._limits, (f"{address} {name[:200]}", address, name[:200]), strict=True)
        )

    def attempt(self, address: str, name: str) -> None:
        """Counted before the password is checked, or parallel guesses would all get through."""
        for limit, key in self._keyed(address, name):
            limit.count(key)

    def succeeded(self, address: str, name: str) -> None:
        for limit, key in self._keyed(address, name):
            limit.uncount(key)
