"""A limit on requests a minute. Addresses stay in memory, and for that minute only."""

import time
from collections import Counter

from litestar.exceptions import TooManyRequestsException


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._per_minute, self._minute, self._counts = per_minute, 0, Counter[str]()

    def count(self, client: str) -> None:
        minute, second = divmod(int(time.monotonic()), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[client] += 1
        if self._counts[client] > self._per_minute:
            raise TooManyRequestsException(
                f"more than {self._per_minute} requests in a minute",
                headers={"Retry-After": str(60 - second)},
            )
