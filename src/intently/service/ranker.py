"""The search path: order a list, group it, and record what was answered."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from msgspec import structs

from intently.errors import InputError
from intently.goals.grouping import for_one_person, goals_of
from intently.interests.profile import Profile, query_as_page
from intently.interests.view import view_profile
from intently.ranking.explain import ranked_results
from intently.ranking.fusion import Fusion
from intently.ranking.listing import Listing
from intently.ranking.order import Ordering, order_results
from intently.ranking.signals import Searcher, signals_of
from intently.records.events import Result, Search, person_key
from intently.records.profiles import ProfileView
from intently.records.replies import Found, Goal, RankReply, RankRequest, SearchReply
from intently.service.installation import Installation, new_id, now_ms
from intently.service.knowledge import Generation, Knowledge
from intently.service.people import People
from intently.service.understanding import Moment
from intently.text import lexicon
from intently.text.queries import query_key
from intently.topics.taxonomy import known_topic

_FIXED_FUSION = Fusion()


class Ranker:
    def __init__(self, installation: Installation) -> None:
        self._home = installation
        self._knowledge = Knowledge(installation.settings.goal_method)
        self._people = People()
        self._writer = ThreadPoolExecutor(1, "intently-record")

    def close(self) -> None:
        self._writer.shutdown()

    def warm_up(self) -> None:
        """Load now what the first search would otherwise wait for."""
        lexicon.preload()
        results = [Result(str(n), title=title) for n, title in enumerate(["cat", "car"] * 2)]
        self.rank(RankRequest(results[: self._home.settings.max_results], "warm", record=False))

    def rank(self, request: RankRequest, *, untrusted: bool = False) -> RankReply:
        settings = self._home.settings
        if len(request.results) > settings.max_results:
            raise InputError(f"`results` holds more than {settings.max_results} (`max_results`)")
        with self._home.database.reading() as tx:
            moment = Moment(self._home, tx)
            group = request.as_group and known_topic(
                request.as_group,
                (path for path in moment.topics.taxonomy if "/" not in path),
                "as_group",
            )
            generation = self._knowledge.current(moment)
            known = generation.query(tx, query_key(request.query, request.context))
            results = moment.complete(request.results)
            # The profile will want the query read, and in this batch that costs next to nothing.
            *readings, _ = moment.read([*results, query_as_page(request.query)])
            listing = Listing(
                request.query,
                request.context,
                results,
                readings,
                known.crowd,
                generation.usual_rates,
                moment.topics.encoder,
            )
            ordering = self._order(moment, generation, listing, request, group) if results else None

        rows = ordering.order.tolist() if ordering else []
        search = _search_event(request, rows, untrusted) if request.record else None
        goals: list[Goal] = []
        described = (
            {listing.ids[row]: readings[row].description for row in sorted(rows)}
            if request.group
            else {}
        )
        grouping = generation.grouping(listing.key, described) if described else None
        recorded = None
        if described and grouping is None:
            recorded = self._writer.submit(self._record, search)  # the disk works meanwhile
            grouping = generation.group_afresh(
                listing.key, request.query or "", known.goals, described
            )
        else:
            self._record(search)
        ranked = ranked_results(listing, ordering, group) if ordering else []
        if grouping and ordering:
            order = [result.id for result in ranked]
            goals = for_one_person(
                goals_of(grouping, described), order, ordering.leanings()[rows].tolist()
            )
        if recorded:
            recorded.result()
        return RankReply(
            search.id if search else None,
            goals,
            known.crowd.kind,
            known.crowd.click_entropy,
            ranked,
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

    def view(self, person: str, time: int | None) -> ProfileView:
        with self._home.database.reading() as tx:
            moment = Moment(self._home, tx)
            groups = self._knowledge.current(moment).groups
            with self._people.standing(moment, person) as standing:
                clock = max(now_ms() if time is None else time, standing.profile.latest)
                return view_profile(standing.profile, groups, clock)

    def notice(self, people: Iterable[str | None]) -> None:
        """Fold new events in now for the people in memory, to spare their next search."""
        if in_memory := self._people.among(people):
            with self._home.database.reading() as tx:
                moment = Moment(self._home, tx)
                for person in in_memory:
                    with self._people.standing(moment, person):
                        pass

    def _order(
        self,
        moment: Moment,
        generation: Generation,
        listing: Listing,
        request: RankRequest,
        group: str | None,
    ) -> Ordering:
        person, clock = (
            person_key(request.user, request.session),
            now_ms() if request.time is None else request.time,
        )
        searcher = Searcher(Profile(), clock, generation.groups)
        with ExitStack() as holding:
            if person is not None:
                standing = holding.enter_context(self._people.standing(moment, person))
                if request.personalize:
                    searcher = standing.searcher(moment, generation, clock)
                else:
                    rules = standing.profile.choices.sites.items()
                    searcher.profile.choices.sites = {
                        site: rule for site, rule in rules if rule == "block"
                    }
                if standing.is_worth_saving:
                    self._writer.submit(standing.save, self._home.database)
            # With no one's clicks to go by, nothing learned may overrule the engine.
            learned = (
                generation.taste if listing.crowd.total_clicks or searcher.profile.results else None
            )
            signals = signals_of(listing, searcher, learned.appeal(listing) if learned else None)
            return order_results(
                listing, searcher, signals, generation.fusion if learned else _FIXED_FUSION, group
            )

    def _record(self, search: Search | None) -> None:
        if search:
            # Its first click will wait for the disk, and takes the search with it.
            with self._home.database.writing(synced=False) as tx:
                self._home.log.append_own(tx, search, now_ms())


def _search_event(request: RankRequest, rows: list[int], untrusted: bool) -> Search:
    results = request.results
    return Search(
        id=new_id(),
        time=request.time,
        user=request.user,
        session=request.session,
        untrusted=untrusted,
        query=request.query,
        context=request.context,
        results=results,
        order=None if rows == list(range(len(results))) else [results[row].id for row in rows],
    )
