"""Frequent queries and query-click pairs with differential privacy, after ZEALOUS."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from random import SystemRandom
from typing import Any

from intently.errors import without_extra
from intently.records.events import Click, Search
from intently.records.exports import Budget, Published
from intently.text.queries import normalise

ITEMS_A_DRAW = 10_000

Item = tuple[str, str]  # a normalised query, and a clicked result or nothing


def contribution(own_events: Iterable[Search | Click], most: int) -> list[Item]:
    """One person's commonest queries, and their commonest clicks for those: `most` of each."""
    asked: dict[str, str] = {}
    clicks: list[tuple[str, str]] = []
    for event in own_events:
        if isinstance(event, Click):
            clicks.append((event.search, event.result))
        elif query := normalise(event.query):
            asked[event.id] = query
    queries = _commonest(((query, "") for query in asked.values()), most)
    chosen = {query for query, _ in queries}
    pairs = ((asked[search], result) for search, result in clicks if asked.get(search) in chosen)
    return queries + _commonest(pairs, most)


def _commonest(items: Iterable[Item], most: int) -> list[Item]:
    counted = list(Counter(items).items())
    if len(counted) > most:
        SystemRandom().shuffle(counted)  # ties favour no item
    return [item for item, _ in sorted(counted, key=lambda one: -one[1])[:most]]


class Mechanism:
    """OpenDP's thresholded Laplace release, as exact as the budget allows. It needs no data to set up."""

    def __init__(self, budget: Budget) -> None:
        try:
            import opendp.prelude
        except ImportError:
            raise without_extra("publish", "publishing") from None
        dp: Any = opendp.prelude
        dp.enable_features("contrib")
        counts = dp.map_domain(dp.atom_domain(T="i64"), dp.atom_domain(T="i64"))
        distance = dp.l01inf_distance(dp.absolute_distance(T="i64"))
        items = 2 * budget.per_person
        one_person = (items, items, 1)  # counts changed, the change in all, the change in each

        def measurement(scale: float, threshold: int) -> Any:
            return dp.m.make_laplace_threshold(counts, distance, scale, threshold)

        scale = dp.binary_search(
            lambda scale: measurement(scale, 1).map(one_person)[0] <= budget.epsilon,
            bounds=(items / budget.epsilon / 2, items / budget.epsilon * 2),
        )
        threshold = bisect_left(
            range(int(scale * 50) + 3),  # there, delta is below any budget
            True,
            lo=1,
            key=lambda threshold: measurement(scale, threshold).map(one_person)[1] <= budget.delta,
        )
        self._measurement = measurement(scale, threshold)
        self.epsilon, self.delta = map(float, self._measurement.map(one_person))
        # OpenDP 0.16 lets a count equal to the threshold out, yet its delta is for those above it.
        self.people_needed: int = threshold + 1

    def release(self, people: Iterable[tuple[Item, int]]) -> list[Published]:
        """Each item comes once. Sorted, as the order of the input says something of the log."""
        return sorted(self._survivors(iter(people)))

    def _survivors(self, people: Iterator[tuple[Item, int]]) -> Iterator[Published]:
        # Each count gets noise of its own, so drawing in parts is the same as drawing at once.
        while part := list(islice(people, ITEMS_A_DRAW)):
            noisy = self._measurement({n: count for n, (_, count) in enumerate(part)})
            for n, count in noisy.items():
                if count >= self.people_needed:
                    (query, result), _ = part[n]
                    yield Published(query, result, count)
