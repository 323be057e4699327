"""The people whose profiles are in memory."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter

from intently.bounded_cache import BoundedCache
from intently.interests.choices import Choices
from intently.service.standing import Standing
from intently.service.understanding import Moment

CACHED_BYTES, CACHED_PEOPLE = 40_000_000, 1000
_SIZE_OF = attrgetter("size")


class People:
    def __init__(self) -> None:
        self._held: BoundedCache[str, Standing] = BoundedCache(CACHED_PEOPLE)

    def among(self, people: Iterable[str | None]) -> set[str]:
        """Those who are in memory."""
        return {person for person in people if person is not None and person in self._held}

    def last_known_choices(self, person: str) -> Choices:
        standing = self._held.get(person)
        return standing.profile.choices if standing else Choices()

    @contextmanager
    def standing(self, moment: Moment, person: str) -> Iterator[Standing]:
        """With every acknowledged event in it, whichever process took the event."""
        # Put back at the end, so that those who search most stay in memory.
        held = self._held.pop(person, None)
        standing = self._held.keep(person, held or Standing(person))
        with standing.lock:
            try:
                standing.catch_up(moment)
            except BaseException:
                standing.forget_all()  # it may be half done
                raise
            if held is None:
                self._make_room()
            yield standing

    def _make_room(self) -> None:
        """One at a time: letting many profiles go at once would stall a search."""
        everyone = list(self._held.values())
        excess = sum(map(_SIZE_OF, everyone)) - CACHED_BYTES
        for oldest in everyone[:-1]:
            if excess <= 0:
                return
            self._held.pop(oldest.person, None)
            excess -= oldest.size
