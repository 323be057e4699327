"""A past search, cut down to what the learned ranker is trained on."""

import numpy as np
from msgspec import Struct

from intently.behaviour.episodes import Episode
from intently.interests.profile import JUDGED_DEPTH
from intently.text.arrays import Floats, Ints


class Outcome(Struct, frozen=True):
    """The results that were on screen, near the top or above a click."""

    rows: Ints  # in the engine's list, in the order on screen
    clicked: Floats

    @property
    def depth(self) -> int:
        """How much of the engine's list is needed."""
        return int(self.rows.max()) + 1

    def rates_on_screen(self, usual_rates: Floats) -> Floats:
        return usual_rates.take(np.arange(len(self.rows)), mode="clip")


def outcome_of(episode: Episode) -> Outcome | None:
    """None unless some results were clicked and some were not."""
    clicks, shown = set(episode.clicks()), episode.shown()
    lowest = max((n for n, key in enumerate(shown) if key in clicks), default=-1)
    seen = shown[: max(JUDGED_DEPTH, lowest + 1)]
    if lowest < 0 or clicks.issuperset(seen):
        return None
    row = {result.id: n for n, result in reversed(list(enumerate(episode.search.results)))}
    clicked = np.array([key in clicks for key in seen], float)
    return Outcome(np.array([row[key] for key in seen]), clicked)
