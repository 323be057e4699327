"""Following people from their searches, through a log that only lists pages."""

from collections import OrderedDict
from collections.abc import Hashable

from msgspec import Struct

from intently.behaviour.trails import INACTIVE_MS
from intently.logs.log_file import derived_id
from intently.records.events import Click, Search, Visit

REMEMBERED_PAGES = 100_000
NO_SEARCH, SEEN_AGAIN = "not reached from a search", "later page or reload"
# Windows change at 11 and 41 minutes past, when logs are seldom rotated.
_WINDOW_START_MS = 11 * 60_000


class Trail(Struct, gc=False):
    search: str
    last_sign: int


class Step(Struct, gc=False):
    """A page that somebody has open."""

    trail: Trail
    link: str = ""  # empty on a page of results


class OpenPages:
    """The latest pages of trails. It holds no more however long the log is."""

    def __init__(self) -> None:
        self._steps = OrderedDict[int, Step]()

    def add(self, key: Hashable, step: Step, time: int) -> None:
        step.trail.last_sign = max(step.trail.last_sign, time)
        self._steps[short := hash(key)] = step
        self._steps.move_to_end(short)
        if len(self._steps) > REMEMBERED_PAGES:
            self._steps.popitem(last=False)

    def get(self, key: Hashable, time: int) -> Step | None:
        step = self._steps.get(hash(key))
        return step if step and abs(time - step.trail.last_sign) <= INACTIVE_MS else None


def partial_search(
    query: str, place: str, time: int, user: str | None, session: str | None = None
) -> Search:
    """Its id holds the half hour and not the time, so that a click in the next file can work it out."""
    window = (time - _WINDOW_START_MS) // INACTIVE_MS
    key = derived_id("search", user, session, place, query, window)
    return Search(
        id=key, time=time, user=user, session=session, query=query, results=[], partial=True
    )


def arrival(
    name: str, time: int, before: Step, link: str, user: str | None, session: str | None = None,
    title: str = "", result: str = "",
) -> Click | Visit:  # fmt: skip
    """A click if the page before held results, and otherwise a visit. `result` defaults to the link."""
    search = before.trail.search
    if before.link:
        return Visit(
            id=name, time=time, user=user, session=session, search=search,
            url=link, title=title, referrer=before.link,
        )  # fmt: skip
    return Click(
        id=name, time=time, user=user, session=session, search=search,
        url=link, title=title, result=result or link,
    )  # fmt: skip
