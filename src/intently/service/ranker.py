"""The search path: order a list, group it, and record what was answered."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from intently.errors import BusyError, InputError, UnavailableError
from intently.goals.grouping import goals_of
from intently.interests.profile import Profile, query_as_page
from intently.interests.view import view_profile
from intently.ranking.crowd import Crowd
from intently.ranking.explain import ranked_results
from intently.ranking.fusion import Fusion
from intently.ranking.listing import Listing
from intently.ranking.order import Ordering, order_results
from intently.ranking.signals import Searcher, signals_of
from intently.records.events import Result, Search, person_key
from intently.records.experiments import Trial
from intently.records.profiles import ProfileView
from intently.records.replies import Goal, Health, Ranked, RankReply, RankRequest
from intently.service.experimenting import Experimenter
from intently.service.falling_back import engines_order
from intently.service.installation import Installation, new_id, now_ms
from intently.service.knowledge import Generation, Knowledge
from intently.service.people import People
from intently.service.troubles import NOT_RECORDED, said, together, why_unranked
from intently.service.understanding import Moment
from intently.store import reading
from intently.store.joining import join_sessions
from intently.store.secrets import secret
from intently.store.transaction import Transaction
from intently.text import lexicon
from intently.text.describe import Description
from intently.text.queries import query_key
from intently.topics.taxonomy import known_topic

_FIXED_FUSION = Fusion()


class Ranker:
    def __init__(self, installation: Installation) -> None:
        self._home = installation
        self._knowledge = Knowledge(installation.settings.goal_method)
        self._people = People()
        setup = installation.settings.experiment
        self._experimenter = setup and Experimenter(setup, secret(installation.database, "arms"))

    def warm_up(self) -> None:
        """Load now what the first search would otherwise wait for."""
        lexicon.preload()
        self._home.tokens.issue("")
        results = [Result(str(n), title=title) for n, title in enumerate(["cat", "car"] * 2)]
        self.rank(RankRequest(results[: self._home.settings.max_results], "warm", record=False))

    def rank(self, request: RankRequest, *, untrusted: bool = False) -> RankReply:
        reply, tidy_up = self.rank_first(request, untrusted=untrusted)
        tidy_up()
        return reply

    def rank_first(
        self,
        request: RankRequest,
        *,
        untrusted: bool = False,
        earlier: Search | None = None,
        hurried: bool = False,
    ) -> tuple[RankReply, Callable[[], None]]:
        """The reply, and work that can wait until it has been sent. Nothing is lost if that never runs.

        If `hurried`, it raises `BusyError` sooner than wait for the write lock, and has recorded nothing.
        """
        if len(request.results) > (most := self._home.settings.max_results):
            raise InputError(f"`results` holds more than {most} (`max_results`)")
        if request.user and request.session and request.record:
            self._join(request.user, request.session, request.time, hurried)
        degraded = search = token = None
        try:
            ranked, rows, goals, crowd, trial = self._arranged(request, earlier)
        except InputError:
            raise
        except Exception as error:
            degraded, ranked = why_unranked(error), engines_order(self._home, self._people, request)
            rows, goals, crowd, trial = [r.original_rank - 1 for r in ranked], [], Crowd(), None
        holds_texts = False
        if request.record:
            event = _search_event(request, rows, untrusted, trial)
            try:
                token, holds_texts = self._home.tokens.issue(event.id), self._record(event, hurried)
                search = event.id
            except UnavailableError as error:
                if hurried and isinstance(error, BusyError):
                    raise
                degraded = together(degraded, said(NOT_RECORDED, error))

        def tidy_up() -> None:
            if holds_texts:
                self._write_if_possible(lambda tx: self._home.log.move_texts_out(tx, event))
            if not degraded:
                self.notice([person_key(request.user, request.session)])

        arm, about = trial.arm if trial else None, (goals, crowd.kind, crowd.click_entropy)
        return RankReply(search, token, *about, ranked, arm, degraded), tidy_up

    def health(self) -> Health:
        """What any search would meet now."""
        trouble, writer = None, self._home.search_writer
        try:
            with self._home.database.reading() as tx:
                self._knowledge.current(Moment(self._home, tx))
        except Exception as error:
            trouble = why_unranked(error)
        if writer.is_failing:
            trouble = together(trouble, "The last search could not be recorded.")
        return Health("degraded" if trouble else "ok", trouble)

    def _arranged(
        self, request: RankRequest, earlier: Search | None
    ) -> tuple[list[Ranked], list[int], list[Goal], Crowd, Trial | None]:
        query, key = request.query or "", query_key(request.query, request.context)
        with self._home.database.reading() as tx:
            moment = Moment(self._home, tx)
            group = request.as_group and known_topic(
                request.as_group, moment.topics.tops, "as_group"
            )
            generation = self._knowledge.current(moment)
            known, results = generation.query(tx, key), moment.complete(request.results)

            def group_ahead(descriptions: list[Description]) -> None:
                described = dict(zip([result.id for result in results], descriptions, strict=False))
                generation.grouping(key, query, known.goals, described)

            # The profile will want the query read, and in this batch that costs next to nothing.
            *readings, _ = moment.read(
                [*results, query_as_page(query)], group_ahead if request.group else None
            )
            listing = Listing(
                query,
                request.context,
                results,
                readings,
                known.crowd,
                generation.usual_rates,
                moment.topics.encoder,
            )
            ordering = self._order(moment, generation, listing, request, group) if results else None

        trial, grouped = None, request.group
        if ordering and (earlier or self._experimenter):
            ordering, trial = self._overruled(request, listing, ordering, earlier)
            grouped = grouped and (trial is None or trial.is_as_usual)
        rows = ordering.order.tolist() if ordering else []
        ranked = ranked_results(listing, ordering, group) if ordering else []
        goals: list[Goal] = []
        if grouped and ordering and rows:
            described = {listing.ids[row]: readings[row].description for row in sorted(rows)}
            ids, leanings = [result.id for result in ranked], ordering.leanings()[ordering.order]
            grouping = generation.grouping(key, query, known.goals, described)
            goals = goals_of(grouping, described, dict(zip(ids, leanings.tolist(), strict=True)))
        return ranked, rows, goals, known.crowd, trial

    @contextmanager
    def own_profile(self, person: str) -> Iterator[Profile]:
        """It needs no published model."""
        with (
            self._home.database.reading() as tx,
            self._people.standing(Moment(self._home, tx), person) as standing,
        ):
            yield standing.profile

    def view(self, person: str, time: int | None = None) -> ProfileView:
        with self._home.database.reading() as tx:
            moment = Moment(self._home, tx)
            with self._people.standing(moment, person) as standing:
                clock = max(now_ms() if time is None else time, standing.profile.latest)
                return view_profile(standing.profile, self._knowledge.current(moment).groups, clock)

    def notice(self, people: Iterable[str | None]) -> None:
        """To spare the next search of those in memory: fold their new events in, and save if it is time."""
        if in_memory := self._people.among(people):
            saves = []
            # What is stored must be acknowledged, even if it cannot be folded in yet.
            with suppress(UnavailableError), self._home.database.reading() as tx:
                moment = Moment(self._home, tx)
                for person in in_memory:
                    with self._people.standing(moment, person) as standing:
                        saves += [standing.saving()] if standing.is_worth_saving else []
            for save in saves:
                self._write_if_possible(save)

    def _join(self, user: str, session: str, time: int | None, hurried: bool) -> None:
        """So that the first search after a login already knows what came before it."""
        seen = [(session, user, now_ms() if time is None else time)]
        try:
            with self._home.database.reading() as tx:
                if not reading.has_events(tx, person_key(None, session)):
                    return
            self._home.search_writer.write(lambda tx: join_sessions(tx, seen), hurried=hurried)
        except UnavailableError as error:  # recording the search joins them too
            if hurried and isinstance(error, BusyError):
                raise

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
            # With no one's clicks to go by, nothing learned may overrule the engine.
            learned = (
                generation.taste if listing.crowd.total_clicks or searcher.profile.results else None
            )
            signals = signals_of(listing, searcher, learned.appeal(listing) if learned else None)
            return order_results(
                listing, searcher, signals, generation.fusion if learned else _FIXED_FUSION, group
            )

    def _overruled(
        self, request: RankRequest, listing: Listing, ordering: Ordering, earlier: Search | None
    ) -> tuple[Ordering, Trial | None]:
        """A search that is looked at again keeps its order and its arm. A new one may be given an arm."""
        if earlier is None:
            assert self._experimenter
            return self._experimenter.enrol(request, ordering)
        trial = earlier.experiment
        ordering = ordering.rearranged(listing, earlier.order or listing.ids)
        if trial and not trial.is_as_usual:
            ordering = ordering.imposed(ordering.order.tolist())
        return ordering, trial

    def _record(self, search: Search, hurried: bool) -> bool:
        """Returns whether its row still holds texts."""
        log, write = self._home.log, self._home.search_writer.write
        return write(lambda tx: log.append_own(tx, search, now_ms()), hurried=hurried)

    def _write_if_possible(self, work: Callable[[Transaction], None]) -> None:
        with suppress(UnavailableError):
            self._home.search_writer.write(work, hurried=True)


def _search_event(
    request: RankRequest, rows: list[int], untrusted: bool, trial: Trial | None
) -> Search:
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
        experiment=trial,
    )
