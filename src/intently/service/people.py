"""Each person's profile, kept level with the log."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from intently.behaviour.episodes import Episode
from intently.bounded_cache import BoundedCache
from intently.interests.profile import Profile
from intently.records.events import owner_of
from intently.store import reading
from intently.store.transaction import Transaction

CACHED_PEOPLE = 2000


class _Standing:
    def __init__(self) -> None:
        self.profile, self.seen, self.lock = Profile(), 0, threading.Lock()


class People:
    def __init__(self) -> None:
        self._held: BoundedCache[str, _Standing] = BoundedCache(CACHED_PEOPLE)

    def __contains__(self, person: str | None) -> bool:
        return person in self._held

    @contextmanager
    def profile(self, tx: Transaction, person: str | None) -> Iterator[Profile]:
        """With every acknowledged event in it, whichever process took the event."""
        if person is None:
            yield Profile()
            return
        standing = self._held.get(person) or self._held.keep(person, _Standing())
        with standing.lock:
            _catch_up(tx, person, standing)
            yield standing.profile


def _catch_up(tx: Transaction, person: str, standing: _Standing) -> None:
    touched = reading.touched_by(tx, person, standing.seen)
    if not touched:
        return
    search_ids = [search_id for _, search_id in touched]
    followed = reading.numbered_interactions(tx, search_ids)
    for seq, search in reading.numbered_searches(tx, search_ids, with_results=followed):
        own = [(n, e) for n, e in followed[search.id] if owner_of(e, search.person) == person]
        folded = [e for n, e in own if n <= standing.seen]
        if folded or (seq <= standing.seen and search.person == person):
            standing.profile.fold(Episode.of(search, folded), -1)
        standing.profile.fold(Episode.of(search, [e for _, e in own]), 1)
    standing.seen = max(touched)[0]
