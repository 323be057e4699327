"""A search together with what followed it."""

from collections.abc import Iterable, Sequence
from math import inf

from msgspec import Struct, structs

from intently.records.events import (
    SERVED,
    AnyInteraction,
    Click,
    Conversion,
    Result,
    Search,
    Shown,
)


def _with_pieced_list(search: Search, interactions: Sequence[AnyInteraction]) -> Search:
    results = {result.id: result for result in search.results}
    places: dict[str, int] = {}
    for event in interactions:
        if isinstance(event, Shown):
            for n, key in enumerate(event.results):
                results.setdefault(key, Result(key))
                if event.position:
                    places.setdefault(key, event.position + n)
        elif isinstance(event, Click):
            known = results.get(event.result)
            if known is None or not (known.url or known.title):
                results[event.result] = Result(event.result, event.url, event.title)
            if event.position:
                places.setdefault(event.result, event.position)
        elif isinstance(event, Conversion):
            results.setdefault(event.result, Result(event.result))
    return structs.replace(
        search, results=sorted(results.values(), key=lambda r: places.get(r.id, inf))
    )


class Episode(Struct, frozen=True, gc=False):
    search: Search
    interactions: list[AnyInteraction]  # in time order, whatever order they arrived in

    @classmethod
    def of(cls, search: Search, interactions: Iterable[AnyInteraction]) -> "Episode":
        in_order = sorted(interactions, key=lambda event: (event.time, event.id))
        return cls(_with_pieced_list(search, in_order) if search.partial else search, in_order)

    def before(self, time: int) -> "Episode":
        if not self.interactions or self.interactions[-1].at < time:
            return self
        return Episode(self.search, [event for event in self.interactions if event.at < time])

    def person(self) -> str | None:
        return self.search.person or next(filter(None, (e.person for e in self.interactions)), None)

    def is_anonymous(self) -> bool:
        """Whether it came from a browser with no login."""
        untrusted = self.search.untrusted or any(event.untrusted for event in self.interactions)
        return untrusted and not (self.person() or "").startswith("u:")

    def clicks(self) -> list[str]:
        """In the order made, repeats included. A click on something never listed is left out."""
        clicks = [event.result for event in self.interactions if type(event) is Click]
        listed = {result.id for result in self.search.results} if clicks else ()
        return [result for result in clicks if result in listed]

    def shown(self) -> list[str]:
        """What was on screen from top to bottom, each result once."""
        screens = [event for event in self.interactions if type(event) is Shown]
        screens = [screen for screen in screens if screen.view != SERVED] or screens
        listed = self.search.ranking
        if not screens:
            return list(dict.fromkeys(self.clicks() if self.search.partial else listed))
        # A page that was unfolded is reported again, and the longer report has the true positions.
        screens.sort(key=lambda screen: (screen.page, screen.position or 1, -len(screen.results)))
        known = set(listed)
        seen = [result for screen in screens for result in screen.results if result in known]
        return list(dict.fromkeys(seen + self.clicks()))

    def lone_positions(self) -> list[int] | None:
        """From 0, for each of `shown` where nothing but the clicks is known. An unknown one is the top."""
        if not self.search.partial or any(type(event) is Shown for event in self.interactions):
            return None
        places = {e.result: (e.position or 1) - 1 for e in self.interactions if type(e) is Click}
        return list(places.values())

    def converted(self) -> bool:
        return any(type(event) is Conversion for event in self.interactions)
