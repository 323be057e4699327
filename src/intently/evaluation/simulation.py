"""A seeded log of simulated searchers. Its memory does not grow with its length."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random
from typing import get_args
from zlib import crc32

from intently.evaluation.searchers import read_list
from intently.evaluation.simulated_site import Goal, Site
from intently.records.events import (
    SIMULATED,
    Click,
    Document,
    Dwell,
    Event,
    Factor,
    Rating,
    Search,
    Survey,
)

# Model-written. A person keeps one of these interests for the whole log.
INTERESTS = (
    {"cat", "snake", "fish", "bird", "rodent", "river", "island"},
    {"console", "language", "company", "computer", "spreadsheet", "malware"},
    {"planet", "metal", "biology", "battery", "disease", "process"},
    {"god", "singer", "comedy", "guitar", "origami", "myth"},
    {"car", "machine", "retailer", "finance", "company", "prison"},
    {"coffee", "fruit", "bread", "fish", "island"},
)
FOLLOWS_INTEREST, STARTS_NARROW, MISTYPES, TRIES_AGAIN = 0.8, 0.4, 0.02, 0.6
GIVES_A_THUMB, FILLS_A_SURVEY = 0.04, 0.02
MOST_TRIES = 3
GOOD_SECONDS, POOR_SECONDS = 60, 6  # the median dwell on a wanted page, and on another


class Simulation:
    def __init__(
        self,
        pages: Sequence[Document],
        users: int,
        seed: int,
        serve: Callable[[Search], Search] | None = None,
    ) -> None:
        """`serve` may give a search another list or order."""
        self._serve = serve
        self._rng, self._users, self._prefix = Random(seed), users, f"{SIMULATED}{seed}-"
        self._site = Site(pages, self._rng)
        self._goals = self._site.goals
        self._interests = [[g for g in self._goals if g.meaning in some] for some in INTERESTS]

    def events(self, searches: int, start: int, span: int) -> Iterator[Event]:
        """Each search comes with all that followed it, so neighbours may overlap in time."""
        rng, made = self._rng, 0
        while made < searches:
            user = f"{self._prefix}user-{self._skewed(self._users)}"
            goal, time = self._goal_of(user), start + int(span * (made + rng.random()) / searches)
            for attempt in range(min(MOST_TRIES, searches - made)):
                events, found = self._search(f"{self._prefix}{made}", time, user, goal, attempt)
                yield from events
                made, time = made + 1, events[-1].at + rng.randrange(5000, 20_000)
                if found or rng.random() > TRIES_AGAIN:
                    break

    def _skewed(self, choices: int) -> int:
        return int(choices * self._rng.random() ** 1.5)

    def _goal_of(self, user: str) -> Goal:
        goals = self._goals
        if self._rng.random() < FOLLOWS_INTEREST:
            goals = self._interests[crc32(user.encode()) % len(INTERESTS)]
        return goals[self._skewed(len(goals))]

    def _search(
        self, search: str, time: int, user: str, goal: Goal, attempt: int
    ) -> tuple[list[Event], bool]:
        """Its events, and whether a wanted page was opened."""
        rng, site, found = self._rng, self._site, False
        is_narrow = attempt or rng.random() < STARTS_NARROW
        query, (shown, results) = (
            goal.narrow_query(rng) if is_narrow else (goal.word, site.lists[goal.word])
        )
        if rng.random() < MISTYPES:
            query, shown, results = query[1] + query[0] + query[2:], [], []
        asked = Search(id=search, time=time, user=user, query=query, results=results)
        if self._serve:
            asked = self._serve(asked)
            shown = asked.ranking
        events: list[Event] = [asked]
        ids = (f"{search}-{n}" for n in count(1))
        for result in read_list(shown, site.meanings, goal.meaning, site.appeal, rng):
            fits = site.meanings[result] == goal.meaning
            seconds = round(
                (GOOD_SECONDS if fits else POOR_SECONDS) * rng.lognormvariate(0, 0.7), 1
            )
            found, time = found or fits, time + rng.randrange(2000, 9000)
            events.append(Click(id=next(ids), time=time, search=search, result=result))
            time += int(seconds * 1000)
            events.append(
                Dwell(id=next(ids), time=time, search=search, result=result, seconds=seconds)
            )
            if rng.random() < GIVES_A_THUMB:
                events.append(
                    Rating(
                        id=next(ids),
                        time=time,
                        search=search,
                        result=result,
                        value=1 if fits else -1,
                    )
                )
        if rng.random() < FILLS_A_SURVEY:
            mood = rng.gauss(8 - attempt if found else 4, 1)
            ratings = {f: min(max(round(rng.gauss(mood, 1.3)), 1), 10) for f in get_args(Factor)}
            events.append(Survey(id=next(ids), time=time + 20_000, search=search, ratings=ratings))
        return events, found
