"""Brings the facts of each search level with the log."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from intently.behaviour.episodes import Episode
from intently.evaluation.facts import facts_of
from intently.records.dashboard import SearchFacts
from intently.records.events import BOOKMARKS
from intently.satisfaction.estimate import NEIGHBOURS, estimates
from intently.service.installation import Installation
from intently.service.partitions import partitions_of
from intently.store import counters, facts

SEARCHES_AT_ONCE, ROWS_A_WRITE = 5000, 2500
PEOPLE_A_PART, EVENTS_A_PART = 100, 10_000


class Part(NamedTuple):
    """Some people's searches, and those of no one that a stretch of the log touches."""

    people: Sequence[str] = ()
    after: int = 0
    until: int = 0


def digest(home: Installation) -> None:
    parts, last = pending(home)
    for part in parts:
        digest_part(home, part)
    finish(home, last)


def pending(home: Installation) -> tuple[list[Part], int]:
    """One new event brings all of a person's searches, as each bears on the next."""
    with home.database.reading() as tx:
        seen, last = counters.value(tx, "digested"), facts.last_place(tx)
        people = sorted(facts.searchers(tx, seen, last))
    stretches = pairwise([*range(seen, last, EVENTS_A_PART), last])
    parts = [Part(some) for some in partitions_of(people, PEOPLE_A_PART)]
    return parts + [Part((), *stretch) for stretch in stretches], last


def digest_part(home: Installation, part: Part) -> None:
    with home.database.reading() as reader:
        ids = facts.searches_of(reader, part.people)
        ids += facts.searches_of_no_one(reader, part.after, part.until)
        rows = _facts(facts.episodes(reader, ids))
        while len(some := list(islice(rows, ROWS_A_WRITE))) == ROWS_A_WRITE:
            _save(home, some)
    _save(home, some)  # after the reading, which would hold back SQLite's checkpoint


def _save(home: Installation, rows: list[SearchFacts]) -> None:
    if rows:
        with home.database.writing(synced=False) as tx:
            facts.save(tx, rows)


def finish(home: Installation, last: int) -> None:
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
