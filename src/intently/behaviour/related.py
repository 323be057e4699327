"""Related queries: those that lead to the same results, and those that people try next."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import permutations

import numpy as np
from msgspec import Struct

from intently.behaviour.popular import LEAST_PEOPLE, NAMELESS, Vote, commonest
from intently.records.models import Popular
from intently.records.shares import Leads
from intently.text.hashing import stable_hash

REFORMULATION_MS = 5 * 60_000
# These bound memory: the commonest queries and the latest searches are kept.
MOST_QUERIES, MOST_STEPS = 20_000, 200_000
RESULTS_A_QUERY, QUERIES_A_RESULT = 5, 10

_STEP = np.dtype([(name, np.int64) for name in ("searcher", "time", "voter", "query")])


class _Query(Struct, gc=False):
    key: str
    context: str
    popular: Popular
    clicked: list[tuple[int, int]]  # a result's hash, and how many people clicked it


def leads_of(popular: Popular, votes: Sequence[Vote]) -> Leads:
    clickers: defaultdict[str, set[str]] = defaultdict(set)
    steps = []
    for voter, episode in votes:
        search = episode.search
        if episode.interactions:
            for result in episode.clicks():
                clickers[result].add(voter)
        if searcher := search.person if voter == NAMELESS else voter:
            steps.append((stable_hash(searcher), search.at, stable_hash(voter)))
    top = nlargest(RESULTS_A_QUERY, ((len(who), result) for result, who in clickers.items()))
    clicked = [(stable_hash(result), people) for people, result in top if people >= LEAST_PEOPLE]
    context = votes[0][1].search.context or ""
    return Leads(context, popular, clicked, np.array(steps, "<i8").tobytes())


class Relations:
    """Takes the popular queries one by one."""

    def __init__(self) -> None:
        self._queries: dict[int, _Query] = {}
        self._steps, self._added = array("q"), 0

    def add(self, key: str, leads: Leads) -> None:
        number = self._added = self._added + 1
        steps = np.frombuffer(leads.steps, "<i8").reshape(-1, 3)
        self._steps.frombytes(np.column_stack([steps, np.full(len(steps), number)]).tobytes())
        self._queries[number] = _Query(key, leads.context, leads.popular, leads.clicked)
        self._trim()

    def by_query(self) -> Iterator[tuple[str, list[Popular]]]:
        """Each query's key, and its related queries with the people behind each link."""
        links: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for one, other, people in (*self._reformulations(), *self._shared_clicks()):
            links[one][other] += people
        for one, others in links.items():
            related = (Popular(self._queries[n].popular.query, p) for n, p in others.items())
            yield self._queries[one].key, commonest(related)

    def _trim(self) -> None:
        if len(self._queries) > MOST_QUERIES:
            queries = self._queries.items()
            self._queries = dict(
                nlargest(MOST_QUERIES * 3 // 4, queries, key=lambda item: item[1].popular.people)
            )
        if len(steps := np.frombuffer(self._steps, _STEP)) > MOST_STEPS:
            latest = steps[np.argsort(steps["time"], kind="stable")[-MOST_STEPS * 3 // 4 :]]
            self._steps = array("q", latest.tobytes())

    def _reformulations(self) -> Iterator[tuple[int, int, int]]:
        steps = np.frombuffer(self._steps, _STEP)
        steps = steps[np.lexsort((steps["time"], steps["searcher"]))]
        first, then = steps[:-1], steps[1:]
        follows = (
            (first["searcher"] == then["searcher"])
            & (first["query"] != then["query"])
            & (then["time"] - first["time"] <= REFORMULATION_MS)
        )
        made = np.column_stack([first["query"], then["query"], then["voter"]])[follows]
        pairs, people = np.unique(np.unique(made, axis=0)[:, :2], axis=0, return_counts=True)
        for one, other, count in np.column_stack([pairs, people])[people >= LEAST_PEOPLE].tolist():
            before, after = self._queries.get(one), self._queries.get(other)
            if before and after and before.context == after.context:
                yield one, other, count

    def _shared_clicks(self) -> Iterator[tuple[int, int, int]]:
        leading: defaultdict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
        for number, query in self._queries.items():
            for result, people in query.clicked:
                leading[query.context, result].append((people, number))
        for queries in leading.values():
            for (here, one), (there, other) in permutations(nlargest(QUERIES_A_RESULT, queries), 2):
                yield one, other, min(here, there)
