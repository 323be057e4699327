"""One person's profile, kept level with the log."""

import threading
from collections.abc import Callable
from math import isqrt

from intently.behaviour.episodes import Episode
from intently.interests.choices import Choices
from intently.interests.decay import DAY_MS
from intently.interests.probabilities import Beliefs
from intently.interests.profile import Profile
from intently.ranking.examples import outcome_of
from intently.ranking.signals import Searcher
from intently.ranking.taste import Judgment, combined, judge
from intently.service.installation import now_ms
from intently.service.knowledge import Generation, past_listing
from intently.service.understanding import Moment
from intently.store import counters, reading, snapshots
from intently.store.catalogue import changed_documents
from intently.store.snapshots import Snapshot
from intently.store.transaction import Transaction
from intently.text.queries import query_key

LEAST_WORK_SAVED = 12  # in events to fold in. A busy server meets most people outside its cache
EVENTS_A_JUDGMENT = 3
SEARCHES_AT_ONCE = 200
IMPOSSIBLY_AHEAD_MS = 366 * DAY_MS  # one wrong clock would make all else look long past


def _horizon() -> int:
    return now_ms() + IMPOSSIBLY_AHEAD_MS


class Standing:
    def __init__(self, person: str) -> None:
        self.person, self.lock = person, threading.Lock()
        self._basis, self._held, self._unsaved_work = "", Snapshot(Profile()), 0
        self._beliefs: Beliefs | None = None
        self._erasures, self.size = 0, 0

    @property
    def profile(self) -> Profile:
        return self._held.profile

    def catch_up(self, moment: Moment) -> None:
        if (self._basis, self._erasures) != (moment.topics.basis, moment.versions.erasures):
            self._basis, self._erasures = moment.topics.basis, moment.versions.erasures
            saved = snapshots.load(moment.tx, self.person, self._basis)
            self._held, self._unsaved_work = saved or Snapshot(Profile()), 0
        if self._has_lost(moment.tx, self._held.seen, self._held.events):
            self._held = Snapshot(Profile())
        held = self._held
        touched = reading.touched_by(moment.tx, self.person, held.seen)
        choices = held.profile.choices
        if any(kind == "edit" for _, _, kind in touched):
            edits, horizon = reading.edits_of(moment.tx, self.person), _horizon()
            choices = Choices.of(edit for edit in edits if edit.at <= horizon)
        if held.seen and (
            choices.forgetting != held.profile.choices.forgetting or self._misread(moment)
        ):
            held = self._held = Snapshot(Profile())
            touched = reading.touched_by(moment.tx, self.person, 0)
        held.profile.choices = choices
        held.documents_seen = max(held.documents_seen, moment.versions.documents)
        if touched:
            searches = list({search: None for _, search, kind in touched if kind != "edit"})
            acted = {search for _, search, kind in touched if kind != "search"}
            for start in range(0, len(searches), SEARCHES_AT_ONCE):
                self._fold(moment, searches[start : start + SEARCHES_AT_ONCE], acted)
            held.seen, held.events = max(touched)[0], held.events + len(touched)
            self._unsaved_work += len(touched)
        self.size = held.profile.rough_bytes()

    def searcher(self, moment: Moment, generation: Generation, clock: int) -> Searcher:
        profile, groups = self.profile, generation.groups
        if self._beliefs is None or not self._beliefs.hold_for(profile, groups, clock):
            self._beliefs = Beliefs(profile, groups, clock)
        return Searcher(profile, clock, groups, self._judgment(moment, generation), self._beliefs)

    def forget_all(self) -> None:
        self._basis = ""

    def _judgment(self, moment: Moment, generation: Generation) -> Judgment | None:
        """What the person's latest lists with a click say of their taste."""
        if generation.taste is None:
            return None
        held, judged = self._held, [search for _, search in self.profile.judged]
        known = held.judgments if held.judged_under == generation.number else {}
        stale = [key for key in judged if key not in known]
        for _, episode in self._episodes(moment, stale, set(stale)) if stale else ():
            search, found = episode.search, None
            if outcome := outcome_of(self.profile.heeded(episode)):
                crowd = generation.query(moment.tx, query_key(search.query, search.context)).crowd
                listing = past_listing(moment, episode, outcome, crowd, generation.usual_rates)
                found = judge(generation.taste.appeal(listing), outcome, generation.usual_rates)
            known[search.id] = found
        held.judgments = {key: known.get(key) for key in judged}
        held.judged_under = generation.number
        self._unsaved_work += EVENTS_A_JUDGMENT * len(stale)
        return combined(filter(None, held.judgments.values()))

    @property
    def is_worth_saving(self) -> bool:
        """A longer history costs more to save, so it is saved less often."""
        return self._unsaved_work >= max(LEAST_WORK_SAVED, isqrt(self._held.events))

    def saving(self) -> Callable[[Transaction], None]:
        """Takes the snapshot now. It can be written later."""
        basis, erasures, body = self._basis, self._erasures, snapshots.encode(self._held)
        seen, events, self._unsaved_work = self._held.seen, self._held.events, 0

        def save(tx: Transaction) -> None:
            # It must not hold what has just gone, by an erasure or to someone who logged in.
            if counters.value(tx, "erased") == erasures and not self._has_lost(tx, seen, events):
                snapshots.save(tx, self.person, basis, body)

        return save

    def _has_lost(self, tx: Transaction, seen: int, events: int) -> bool:
        """Whether a login has taken some of this session's events up to that place."""
        is_session = seen > 0 and self.person.startswith("s:")
        return is_session and reading.count_of(tx, self.person, seen) != events

    def _misread(self, moment: Moment) -> bool:
        """Whether a document has come that changes a page which the profile has read."""
        held = self._held
        if moment.versions.documents <= held.documents_seen or not held.profile.results:
            return False
        changed = changed_documents(moment.tx, held.documents_seen, held.profile.latest)
        return changed is None or not held.profile.results.keys().isdisjoint(changed)

    def _fold(self, moment: Moment, search_ids: list[str], acted: set[str]) -> None:
        episodes = self._episodes(moment, search_ids, acted)
        if len(episodes) > 1:  # one large batch is read far quicker than many small ones
            moment.read(
                [page for _, episode in episodes for page in self.profile.pages_in(episode)]
            )
        for before, episode in episodes:
            if before:
                self.profile.fold(before, -1, moment.read)
            self.profile.fold(episode, 1, moment.read)
            self._held.judgments.pop(episode.search.id, None)

    def _episodes(
        self, moment: Moment, search_ids: list[str], acted: set[str]
    ) -> list[tuple[Episode | None, Episode]]:
        """This person's part in each search: as far as it is folded in already, and whole."""
        tx, seen, horizon = moment.tx, self._held.seen, _horizon()
        followed = reading.numbered_interactions(tx, acted.intersection(search_ids))
        found = []
        for seq, searcher, search in reading.numbered_searches(
            tx, search_ids, with_results=followed
        ):
            if search.at > horizon:
                continue
            own = [
                (n, event)
                for n, owner, event in followed.get(search.id, ())
                if owner == self.person and event.at <= horizon
            ]
            episode = moment.as_it_stood(Episode.of(search, [event for _, event in own]))
            folded = [event for n, event in own if n <= seen]
            was_folded = folded or (seq <= seen and searcher == self.person)
            if not was_folded:
                before = None
            elif search.partial:  # its list was shorter then
                before = moment.as_it_stood(Episode.of(search, folded))
            else:
                before = Episode.of(episode.search, folded)
            found.append((before, episode))
        return found
