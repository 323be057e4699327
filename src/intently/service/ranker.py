"""The search path: order a list, group it, and record what was answered."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex

from msgspec import structs

from intently.errors import InputError
from intently.goals.grouping import find_goals
from intently.ranking.order import order_results
from intently.records.events import BaseEvent, Interaction, Result, Search, person_key
from intently.records.replies import Found, Goal, RankReply, RankRequest, SearchReply
from intently.service.installation import Installation, now_ms
from intently.service.knowledge import Knowledge
from intently.service.people import People
from intently.text import lexicon
from intently.text.queries import query_key


class Ranker:
    def __init__(self, installation: Installation) -> None:
        self._home = installation
        self._knowledge = Knowledge(installation.settings.goal_method)
        self._people = People()
        self._recorder = ThreadPoolExecutor(1, "intently-record")

    def warm_up(self) -> None:
        """Load now what the first search would otherwise wait for."""
        lexicon.preload()
        results = [Result(str(n), title=title) for n, title in enumerate(["cat", "car"] * 2)]
        self.rank(RankRequest(results[: self._home.settings.max_results], "warm", record=False))

    def rank(self, request: RankRequest, *, untrusted: bool = False) -> RankReply:
        settings = self._home.settings
        if len(request.results) > settings.max_results:
            raise InputError(f"`results` holds more than {settings.max_results} (`max_results`)")
        key = query_key(request.query, request.context)
        ids = [result.id for result in request.results]
        with self._home.database.reading() as tx:
            generation = self._knowledge.current(tx)
            known = generation.query(tx, key)
            with self._people.profile(tx, person_key(request.user, request.session)) as profile:
                repeats = profile.repeats.get(key, {})
                ranked = order_results(ids, generation.usual_rates, known.crowd, repeats)
            results = self._home.catalogue.complete(tx, request.results) if request.group else []
        order = [result.id for result in ranked]
        search = _search_event(request, order, untrusted) if request.record else None
        goals: list[Goal] = []
        if request.group:
            # The disk works while the results are grouped.
            recorded = self._recorder.submit(self._record, search)
            goals = find_goals(request.query or "", results, known.goals, settings.goal_method)
            recorded.result()
        else:
            self._record(search)
        if goals and order != ids:
            place = {result: n for n, result in enumerate(order)}
            for goal in goals:
                goal.results.sort(key=place.__getitem__)
        return RankReply(
            search.id if search else None, goals, known.kind, known.click_entropy, ranked
        )

    def search(self, request: RankRequest, *, untrusted: bool = False) -> SearchReply:
        """Ask the engine for `request.query`, then rank what it finds."""
        depth = min(self._home.settings.search_depth, self._home.settings.max_results)
        results = self._home.engine.search(request.query or "", depth)
        reply = self.rank(structs.replace(request, results=results), untrusted=untrusted)
        found = [
            Found(*structs.astuple(ranked), *structs.astuple(results[ranked.original_rank - 1])[1:])
            for ranked in reply.results
        ]
        return SearchReply(reply.search, reply.goals, reply.kind, reply.click_entropy, found, [])

    def notice(self, events: Iterable[BaseEvent]) -> None:
        """Fold new events in now for the people in memory, to spare their next search."""
        people = {
            e.person for e in events if isinstance(e, Interaction) and e.person in self._people
        }
        if people:
            with self._home.database.reading() as tx:
                for person in people:
                    with self._people.profile(tx, person):
                        pass

    def _record(self, search: Search | None) -> None:
        if search:
            with self._home.database.writing() as tx:
                self._home.log.append_own(tx, search, now_ms())


def _search_event(request: RankRequest, order: list[str], untrusted: bool) -> Search:
    return Search(
        id=f"{now_ms():x}{token_hex(8)}",  # rising, so that the index grows at its end
        time=request.time,
        user=request.user,
        session=request.session,
        untrusted=untrusted,
        query=request.query,
        context=request.context,
        results=request.results,
        order=None if order == [result.id for result in request.results] else order,
    )
