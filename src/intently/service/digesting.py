"""Brings the facts of each search level with the log."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter

from intently.behaviour.episodes import Episode
from intently.evaluation.facts import facts_of
from intently.records.dashboard import SearchFacts
from intently.records.events import BOOKMARKS
from intently.satisfaction.estimate import NEIGHBOURS, estimates
from intently.service.installation import Installation
from intently.store import counters, facts

SEARCHES_AT_ONCE = 5000


def digest(home: Installation) -> None:
    with home.database.reading() as reader:
        seen, last = counters.value(reader, "digested"), facts.last_place(reader)
        rows = _facts(facts.touched_since(reader, seen))
        while some := list(islice(rows, SEARCHES_AT_ONCE)):
            with home.database.writing(synced=False) as tx:
                facts.save(tx, some)
    with home.database.writing(synced=False) as tx:
        counters.raise_to(tx, "digested", last)


def _facts(by_person: Iterable[tuple[str | None, Episode]]) -> Iterator[SearchFacts]:
    for person, pairs in groupby(by_person, itemgetter(0)):
        own = (episode for _, episode in pairs if episode.search.context != BOOKMARKS)
        for history in [own] if person else (iter([episode]) for episode in own):
            for episode, estimate in _estimated(history):
                yield facts_of(person, episode, estimate)


def _estimated(history: Iterator[Episode]) -> Iterator[tuple[Episode, float]]:
    """A long history is taken in overlapping stretches."""
    stretch, done = list(islice(history, SEARCHES_AT_ONCE)), 0
    while stretch:
        more = list(islice(history, SEARCHES_AT_ONCE))
        end = len(stretch) - NEIGHBOURS * bool(more)
        yield from islice(zip(stretch, estimates(stretch), strict=True), done, end)
        stretch, done = more and stretch[-2 * NEIGHBOURS :] + more, NEIGHBOURS
