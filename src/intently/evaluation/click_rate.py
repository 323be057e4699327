"""The baseline to beat: a smoothed click rate for each query and result."""

from collections import Counter
from collections.abc import Container, Sequence

from intently.records.events import Click, Event, Search
from intently.text.queries import query_key

PRIOR_CLICKS, PRIOR_VIEWS = 1, 6


class ClickRate:
    def __init__(self, only: Container[str] | None = None) -> None:
        """`only` has the keys of the queries that will be asked about. It saves memory."""
        self._only, self._keys = only, dict[str, str]()
        self._views, self._clicks = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self._counted = set[tuple[str, str]]()

    def see(self, event: Event) -> None:
        # A partial search would bring clicks without the views that go with them.
        if isinstance(event, Search) and not event.partial:
            key = query_key(event.query, event.context)
            if self._only is None or key in self._only:
                self._keys[event.id] = key
                self._views.update((key, result.id) for result in event.results)
        elif isinstance(event, Click) and event.search in self._keys:
            if (event.search, event.result) not in self._counted:
                self._clicks[self._keys[event.search], event.result] += 1
            self._counted.add((event.search, event.result))

    def rates(self, search: Search, ids: Sequence[str]) -> list[float]:
        key = query_key(search.query, search.context)
        return [
            (self._clicks[key, result] + PRIOR_CLICKS) / (self._views[key, result] + PRIOR_VIEWS)
            for result in ids
        ]

    def order(self, search: Search, ids: Sequence[str]) -> list[str]:
        rates = dict(zip(ids, self.rates(search, ids), strict=True))
        return sorted(ids, key=lambda result: -rates[result])
