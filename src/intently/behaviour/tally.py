"""Counting a query's views and clicks so that no one person can swing them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from intently.behaviour.feedback import FeedbackSession
from intently.behaviour.position_bias import POSITIONS
from intently.records.models import ClickTally


def tally_clicks(sessions: Sequence[FeedbackSession]) -> ClickTally:
    """However often a person saw or clicked a result, they add one view and one click at most."""
    shown = list(chain.from_iterable(session.shown for session in sessions))
    number = {result: n for n, result in enumerate(sorted(set(shown)))}
    result = np.fromiter(map(number.__getitem__, shown), np.int64, len(shown))
    sizes = np.array([len(session.shown) for session in sessions])
    starts = sizes.cumsum() - sizes
    position = np.arange(len(shown)) - np.repeat(starts, sizes)
    for start, session in zip(starts.tolist(), sessions, strict=True):
        if session.lone_positions:
            position[start : start + len(session.shown)] = session.lone_positions
    position = np.minimum(position, POSITIONS - 1)
    clicked = [
        start + session.shown.index(click)
        for start, session in zip(starts.tolist(), sessions, strict=True)
        for click in dict.fromkeys(session.clicks)
    ]

    person = np.repeat([session.person for session in sessions], sizes)
    _, pair, times = np.unique(
        person * len(number) + result, return_inverse=True, return_counts=True
    )
    weight = np.repeat([session.trust for session in sessions], sizes) / times[pair]
    places, place = np.unique(result * POSITIONS + position, return_inverse=True)
    return ClickTally(
        results=list(number),
        clicks=np.bincount(result[clicked], weight[clicked], len(number)).round(4).tolist(),
        clicks_at=np.bincount(position[clicked], weight[clicked]).round(4).tolist(),
        viewed=(places // POSITIONS).tolist(),
        positions=(places % POSITIONS).tolist(),
        views=np.bincount(place, weight).round(4).tolist(),
    )
