"""Replays the latest searches through the serving signals, each with only what was known at its time."""

import heapq
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from operator import itemgetter

import numpy as np

from intently.behaviour.episodes import Episode
from intently.behaviour.position_bias import PositionCounts, sums_by_position
from intently.interests.choices import Choices
from intently.interests.profile import Profile
from intently.ranking.crowd import Crowd
from intently.ranking.examples import Outcome, outcome_of
from intently.ranking.features import Features, numeric_scales, traits_of
from intently.ranking.listing import Listing
from intently.ranking.signals import Searcher, signals_of
from intently.ranking.taste import Appeal, Judgment, Taste, combined, judge
from intently.ranking.taste_fitting import PastList, fit_taste
from intently.ranking.training import LEAST_EXAMPLES, Example, train
from intently.records.events import YEAR_10000_MS, Result
from intently.records.models import LearnedRanker, TasteModel
from intently.records.replies import RankerTrial
from intently.records.shares import ClickShare
from intently.service.installation import Installation
from intently.service.knowledge import past_listing
from intently.service.query_history import QueryHistory
from intently.service.understanding import Moment
from intently.store import reading
from intently.store.transaction import Transaction
from intently.text.arrays import Floats
from intently.text.queries import query_key
from intently.topics.reader import stack_vectors

WINDOW_SEARCHES = 8000
SEARCHES_A_PERSON = 50
STAGES = 5  # the crowd and the taste model are refitted this often, as `learn` would have done
TASTE_ITEMS = 20_000
_NO_CROWD = Crowd()


def click_share(history: QueryHistory) -> ClickShare:
    tally = history.whole_list_tally()
    clicks, views = sums_by_position(tally) if tally else ([], [])
    clicked = (e.search for e in reversed(history.episodes) if e.interactions and e.clicks())
    latest = [(search.at, search.id) for search in islice(clicked, WINDOW_SEARCHES)]
    return ClickShare(len(history.episodes), history.has_crowd(), clicks, views, latest)


class Window:
    """The latest searches with a click."""

    def __init__(self) -> None:
        self._latest: list[tuple[int, str, str, int]] = []
        self.positions = PositionCounts()  # of every search
        self._held: dict[str, QueryHistory] = {}

    def add(self, key: str, share: ClickShare) -> None:
        self.positions.add_sums(share.clicks_at, share.views_at)
        for time, search in share.latest:
            entry = (time, search, key, share.searches if share.has_crowd else 0)
            if len(self._latest) < WINDOW_SEARCHES:
                heapq.heappush(self._latest, entry)
            elif heapq.heappushpop(self._latest, entry) is entry:
                break

    def crowded(self) -> dict[str, int]:
        """Its queries that have a crowd, and how many searches each has."""
        return {key: searches for *_, key, searches in self._latest if searches}

    def history(self, home: Installation, tx: Transaction, key: str) -> QueryHistory:
        return self._held.get(key) or QueryHistory.of(home, tx, key)

    def _read(self, home: Installation, tx: Transaction) -> list[Episode]:
        """Latest first. The largest query is read whole and held, as it may be most of the window."""
        if crowded := self.crowded():
            largest = max(crowded, key=crowded.__getitem__)
            self._held = {largest: self.history(home, tx, largest)}
        found = {e.search.id: e for history in self._held.values() for e in history.episodes}
        ids = [search for _, search, *_ in sorted(self._latest, reverse=True)]
        others = reading.numbered_searches(tx, [search for search in ids if search not in found])
        found |= {e.search.id: e for e in reading.episodes_of(tx, [s for *_, s in others])}
        # One may have been erased since.
        return [found[search] for search in ids if search in found and found[search].clicks()]

    def episodes(self, home: Installation, tx: Transaction) -> list[Episode]:
        """Oldest first. No person has many, and anonymous browsers together have as many as a few people."""
        made: Counter[str | None] = Counter()
        kept = []
        for episode in self._read(home, tx):
            person, most = episode.person(), SEARCHES_A_PERSON * 1.0
            if episode.is_anonymous():
                person, most = "anonymous", most * home.settings.anonymous_weight / 10
            made[person] += person is not None
            if made[person] <= most:
                kept.append(episode)
        return kept[::-1]


class _Past:
    def __init__(self, episode: Episode, outcome: Outcome) -> None:
        self.episode, self.outcome = episode, outcome
        self.key = query_key(episode.search.query, episode.search.context)
        self.person = episode.person() or "search:" + episode.search.id
        self.ended = max(episode.search.at, episode.interactions[-1].at)


class _Stage:
    """What `learn` could have published at `time`."""

    def __init__(self, time: int, rates: Floats) -> None:
        self.time, self.rates = time, rates
        self.crowds: dict[str, Crowd] = {}

    def fit(self, moment: Moment, pasts: Sequence[_Past]) -> TasteModel:
        items: dict[str, int] = {}
        people: dict[str, int] = {}
        results, lists = list[Result](), list[PastList]()
        for past in reversed([past for past in pasts if past.ended < self.time] or pasts[:1]):
            shown = [past.episode.search.results[row] for row in past.outcome.rows.tolist()]
            for result in shown:
                if items.setdefault(result.id, len(items)) == len(results):
                    results.append(result)
            ids = [result.id for result in shown]
            lists.append(
                PastList(
                    people.setdefault(past.person, len(people)),
                    np.array([items[key] for key in ids]),
                    self.crowds.get(past.key, _NO_CROWD).counts(ids),
                    past.outcome.clicked,
                    past.outcome.rates_on_screen(self.rates),
                )
            )
            if len(items) > TASTE_ITEMS:
                break
        scales = numeric_scales(traits := traits_of(results))
        vectors = [
            stack_vectors(moment.read(results[n : n + 1000])) for n in range(0, len(results), 1000)
        ]
        model = fit_taste(Features(traits, np.concatenate(vectors), scales), scales, lists)
        self.taste = Taste(model)
        return model


def train_ranker(
    home: Installation, moment: Moment, window: Window
) -> tuple[LearnedRanker | None, RankerTrial]:
    try:
        examples, taste = replay(home, moment, window)
        if taste is None:
            return None, RankerTrial(
                False, f"it needs {LEAST_EXAMPLES * STAGES // (STAGES - 1)} searches with a click"
            )
        return train(examples, taste)
    except OSError as error:  # LightGBM needs the system's OpenMP library
        return None, RankerTrial(False, f"LightGBM could not be loaded: {error}")


def replay(
    home: Installation, moment: Moment, window: Window
) -> tuple[list[Example], TasteModel | None]:
    """The examples in time order, and the taste model for now. None if there are too few."""
    episodes = window.episodes(home, moment.tx)
    judged = [(episode, outcome) for episode in episodes if (outcome := outcome_of(episode))]
    if len(judged) * (STAGES - 1) // STAGES < LEAST_EXAMPLES:
        return [], None
    pasts = [_Past(moment.as_it_stood(episode), outcome) for episode, outcome in judged]
    stages = _stages(home, moment, pasts, window)
    tastes = [stage.fit(moment, pasts) for stage in stages]
    by_person = defaultdict(list)
    for past in pasts:
        by_person[past.person].append(past)
    editors = set(reading.editors(moment.tx))
    timed: list[tuple[int, Example]] = []
    for person, own in by_person.items():
        edits = reading.edits_of(moment.tx, person) if person in editors else []
        timed += _examples(
            moment, own, Profile(Choices(forgetting=Choices.of(edits).forgetting)), stages
        )
    examples = [example for _, example in sorted(timed, key=itemgetter(0))]
    return examples, tastes[-1] if len(examples) >= LEAST_EXAMPLES else None


def _stages(
    home: Installation, moment: Moment, pasts: Sequence[_Past], window: Window
) -> list[_Stage]:
    cuts = [len(pasts) * n // STAGES for n in range(STAGES + 1)]
    positions, stages, height = PositionCounts(), [], window.positions.usual_rates()[:10].sum()
    for start, end in pairwise(cuts):
        history = QueryHistory(home, [past.episode for past in pasts[start:end]])
        if tally := history.whole_list_tally():
            positions.add(tally)
        time = pasts[end].episode.search.at if end < len(pasts) else YEAR_10000_MS
        # These searches all have a click, so they give the curve's shape but not its height.
        rates = positions.usual_rates()
        stages.append(_Stage(time, rates * (height / rates[:10].sum())))
    for key in sorted(window.crowded().keys() & {past.key for past in pasts}):
        history = window.history(home, moment.tx, key)
        for stage in stages:
            known = history.before(stage.time)
            if known.has_crowd() and (model := known.counts()):
                stage.crowds[key] = Crowd(model.tally, stage.rates, model.kind, model.click_entropy)
    return stages


def _examples(
    moment: Moment, own: Sequence[_Past], profile: Profile, stages: Sequence[_Stage]
) -> Iterator[tuple[int, Example]]:
    """One person's. An earlier search joins the profile only once it is over."""
    times = [stage.time for stage in stages]
    waiting: list[_Past] = []
    folded: dict[str, _Past] = {}
    judgments: dict[tuple[str, int], Judgment] = {}

    def appraise(past: _Past, stage: _Stage) -> tuple[Listing, Appeal]:
        crowd = stage.crowds.get(past.key, _NO_CROWD)
        listing = past_listing(moment, past.episode, past.outcome, crowd, stage.rates)
        appeal = stage.taste.appeal(listing)
        judgments[past.episode.search.id, stage.time] = judge(appeal, past.outcome, stage.rates)
        return listing, appeal

    for past in own:
        now, outcome = past.episode.search.at, past.outcome
        if (number := bisect_right(times, now)) > 0:
            stage = stages[number - 1]
            for earlier in [earlier for earlier in waiting if earlier.ended < now]:
                waiting.remove(earlier)
                profile.fold(earlier.episode, 1, moment.read)
                folded[earlier.episode.search.id] = earlier
            for _, search in profile.judged:
                if (search, stage.time) not in judgments:
                    appraise(folded[search], stage)
            judgment = combined(judgments[search, stage.time] for _, search in profile.judged)
            listing, appeal = appraise(past, stage)
            values = signals_of(listing, Searcher(profile, now, {}, judgment), appeal).values
            # Half of the fall in click rates down a list is taken to be position, and half relevance.
            placement = (
                np.log(outcome.rates_on_screen(stage.rates) / listing.usual_rates[outcome.rows]) / 2
            )
            ids = [listing.ids[row] for row in outcome.rows.tolist()]
            yield (
                now,
                Example(
                    past.episode.search.id, ids, values[:, outcome.rows], outcome.clicked, placement
                ),
            )
        waiting.append(past)
