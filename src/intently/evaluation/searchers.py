"""Simulated searchers: each wants one meaning, reads from the top, and tires."""

from collections.abc import Mapping, Sequence
from random import Random

CLICK_IF_OTHER_MEANING = 0.03
SATISFIED_AFTER_CLICK = 0.4
GIVES_UP_AT_EACH_RESULT = 0.04


def read_list(
    shown: Sequence[str],
    meanings: Mapping[str, str | None],
    goal: str,
    appeal: Mapping[str, float],
    rng: Random,
) -> list[str]:
    """The clicks of one search. Fewer people reach each lower place: that is the position bias."""
    clicks = []
    for result in shown:
        fits = meanings.get(result) == goal
        if rng.random() < appeal[result] * (1 if fits else CLICK_IF_OTHER_MEANING):
            clicks.append(result)
            if fits and rng.random() < SATISFIED_AFTER_CLICK:
                break
        if rng.random() < GIVES_UP_AT_EACH_RESULT:
            break
    return clicks
