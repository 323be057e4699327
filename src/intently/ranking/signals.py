"""The one signal function: serving, training and replay all see a list through it."""

from collections.abc import Mapping
from enum import IntEnum
from itertools import chain, repeat

import numpy as np
from msgspec import Struct, structs

from intently.interests import probabilities
from intently.interests.decay import DAY_MS, growth
from intently.interests.profile import History, Profile
from intently.ranking.ambiguity import ambiguity
from intently.ranking.crowd import log_ratios
from intently.ranking.features import MOST_NUMERIC_FIELDS
from intently.ranking.interest import TopicMatcher, contrast, match_terms, of_the_goal
from intently.ranking.listing import Listing
from intently.ranking.taste import Appeal, Judgment
from intently.text.arrays import Floats

CLEAR_MATCH = 0.25
SESSION_TAKES_OVER = 0.9


class Signal(IntEnum):
    """The rows of a list's signals. Places in the numeric fields follow the last."""

    ENGINE = 0
    CROWD = 1
    VIEWS = 2
    POPULARITY = 3
    REPEATS = 4
    CLICKED = 5
    SKIPPED = 6
    PASSED = 7
    LONG_TERMS = 8
    LONG_TOPICS = 9
    SHORT_TERMS = 10
    SHORT_TOPICS = 11
    GOAL = 12
    SIMILAR_PEOPLE = 13
    OWN_CLICKS = 14
    OWN_CATEGORIES = 15
    LIKING = 16
    NUMBERS = 17


SIGNALS = Signal.NUMBERS + MOST_NUMERIC_FIELDS
# What a move can be credited to, each with its first signal.
FAMILIES = {
    "engine": Signal.ENGINE,
    "crowd": Signal.CROWD,
    "history": Signal.REPEATS,
    "interest": Signal.LONG_TERMS,
    "session": Signal.SHORT_TERMS,
    "goal": Signal.GOAL,
    "similar": Signal.SIMILAR_PEOPLE,
    "fields": Signal.OWN_CATEGORIES,
}
FAMILY_OF = np.searchsorted(list(FAMILIES.values()), np.arange(SIGNALS), "right") - 1
_NO_HISTORY = History()


class Searcher(Struct, frozen=True):
    profile: Profile
    clock: int
    groups: Mapping[str, probabilities.Thumbs] = {}
    judgment: Judgment | None = None
    beliefs: probabilities.Beliefs | None = None  # kept from an earlier search, if they still hold


class Signals(Struct, frozen=True):
    values: Floats  # a row for each signal, a column for each result
    stated: Floats  # the fit to what the person said. It is no signal, so no model can overrule it


def signals_of(listing: Listing, searcher: Searcher, appeal: Appeal | None) -> Signals:
    values = np.zeros((SIGNALS, len(listing)), np.float32)
    values[Signal.ENGINE] = np.log(listing.usual_rates)
    if listing.crowd.total_clicks:
        values[Signal.CROWD] = log_ratios(listing.counts)
        values[Signal.VIEWS] = listing.counts[1] / (listing.counts[1].mean() + 1)
    profile, room = searcher.profile, ambiguity(listing)
    if repeats := profile.repeats.get(listing.key):
        values[Signal.REPEATS] = [repeats.get(result, 0) for result in listing.ids]
    if room and not profile.results.keys().isdisjoint(listing.ids):
        histories = map(structs.astuple, map(profile.results.get, listing.ids, repeat(_NO_HISTORY)))
        counts = np.fromiter(chain.from_iterable(histories), np.float32).reshape(len(listing), -1).T
        values[Signal.CLICKED : Signal.PASSED + 1] = room * np.minimum(counts, 3)
    stated = _add_interests(values, listing, searcher, room) if room else np.zeros(len(listing))
    if appeal:
        values[Signal.POPULARITY], values[Signal.LIKING] = appeal.popularity, appeal.liking
        places = appeal.places.T
        values[Signal.NUMBERS : Signal.NUMBERS + len(places)] = places
        if room and (judgment := searcher.judgment):
            own, scale = appeal.categories.times(judgment.categories), room * judgment.scale
            values[Signal.SIMILAR_PEOPLE] = scale * (appeal.directions @ judgment.direction)
            values[Signal.OWN_CATEGORIES] = scale * (own - own.mean())
            values[Signal.OWN_CLICKS] = np.log1p(judgment.clicks)
    return Signals(values, stated)


def _add_interests(values: Floats, listing: Listing, searcher: Searcher, room: float) -> Floats:
    profile, groups = searcher.profile, searcher.groups
    choices, session = profile.choices, profile.tree.session
    clock = max(searcher.clock, profile.latest)
    stated: Floats = np.zeros(len(listing))
    if not (session or choices.values or choices.affinities):
        return stated
    topics, beliefs = (
        TopicMatcher(listing),
        searcher.beliefs or probabilities.Beliefs(profile, groups, clock),
    )
    if choices.values or choices.affinities:
        stated = topics.match(beliefs.stated)
    if not session:
        return room * stated

    muted = frozenset(
        path for path, value in choices.values.items() if value <= probabilities.NEUTRAL
    )
    sums = (profile.tree.long_term(clock // DAY_MS, muted), session.sums)
    values[Signal.LONG_TERMS], values[Signal.SHORT_TERMS] = match_terms(
        listing, sums, (1 / growth(clock), session.fade(clock))
    )
    values[Signal.LONG_TOPICS] = topics.match(beliefs.long_term) - stated
    values[Signal.SHORT_TOPICS] = topics.match(beliefs.short_term)
    interests = values[Signal.LONG_TERMS : Signal.GOAL + 1]
    if choices.values:
        firsts = (reading.topics[0].path if reading.topics else "" for reading in listing.readings)
        is_learned = np.array([choices.value_for(path) is None for path in firsts])
        interests *= is_learned
    # Where this session bears on the list, it says more than the past does.
    bearing = min(float(values[Signal.SHORT_TERMS].max()) / CLEAR_MATCH, 1)
    values[Signal.LONG_TERMS : Signal.LONG_TOPICS + 1] *= 1 - SESSION_TAKES_OVER * max(bearing, 0)
    match = values[Signal.LONG_TERMS] + values[Signal.SHORT_TERMS]
    if match.max() > CLEAR_MATCH / 4:
        values[Signal.GOAL] = of_the_goal(listing, match) * (is_learned if choices.values else 1)
    interests -= np.maximum(interests.min(axis=1)[:, None], 0)  # what all share moves nothing
    interests *= room * (contrast(match) if listing.query else 1)
    return room * stated
