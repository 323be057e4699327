"""Satisfaction, estimated from what the searcher did. docs/satisfaction.md explains each term."""

from collections.abc import Sequence
from itertools import accumulate
from math import exp

from intently.behaviour.episodes import Episode
from intently.records.events import Bookmark, Click, Conversion, Dwell, Rating, Search

NEIGHBOURS = 30  # an estimate rests on no more of the person's searches than this, on either side
TASK_GAP_MS = 30 * 60_000
# The seconds at which a stay, and a fruitless look at the list, count half.
HALF_READ, HALF_STUCK = 30, 10
NEVER_BACK = 60  # the seconds taken for an untimed click that nothing followed
USUAL_READ, USUAL_STUCK, HABIT_PRIOR = 0.5, 0.4, 3
# In log odds. Each but the last is multiplied by a sign of at most 1.
READ, HABIT, NEAR_TOP, STUCK, REWORDED, SAID, BASE = 2.5, 4.0, 0.5, -3.0, -0.5, 2.0, -1.5


def estimates(own: Sequence[Episode]) -> list[float]:
    """From 0 to 1, for each of one person's searches in time order."""
    following = [*(episode.search for episode in own[1:]), None]
    signs = list(map(_signs, own, following))
    # In whole thousandths, so that the sums are the same wherever a stretch of history begins.
    read = [0, *accumulate(round(1000 * timed) for _, timed in signs)]
    count = [0, *accumulate(timed > 0 for _, timed in signs)]
    estimated = []
    for n, (odds, _) in enumerate(signs):
        first, end = max(n - NEIGHBOURS, 0), min(n + NEIGHBOURS + 1, len(own))
        habit = ((read[end] - read[first]) / 1000 + HABIT_PRIOR * USUAL_READ) / (
            count[end] - count[first] + HABIT_PRIOR
        )
        search = own[n].search
        has_results = search.results or search.partial
        estimated.append(1 / (1 + exp(-odds - HABIT * habit)) if has_results else 0.0)
    return estimated


def _signs(episode: Episode, following: Search | None) -> tuple[float, float]:
    """The log odds, and how fully the best result was read by its `dwell` events alone."""
    search = episode.search
    if following and following.at - search.at > TASK_GAP_MS:
        following = None
    opened: dict[str, int] = {}
    stays: dict[str, float] = {}
    thumbs: dict[str, int] = {}
    kept: dict[str, int] = {}
    converted = False
    for event in episode.interactions:
        if type(event) is Click:
            opened[event.result] = event.at
        elif type(event) is Dwell:
            stays[event.result] = max(stays.get(event.result, 0), event.seconds)
        elif type(event) is Rating:
            thumbs[event.result] = event.value
        elif type(event) is Bookmark:
            kept[event.result] = event.value
        elif type(event) is Conversion:
            converted = True

    longest = timed = max(stays.values()) if stays else 0
    if not opened.keys() <= stays.keys():
        longest = max(timed, _longest_untimed(opened, stays, following))
    odds, stuck = BASE + READ * longest / (longest + HALF_READ), USUAL_STUCK
    if following and not (opened or stays):
        pause = (following.at - search.at) / 1000
        stuck = pause / (pause + HALF_STUCK)
    odds += STUCK * stuck
    if following:
        odds += REWORDED * _likeness(search.query, following.query)
    if opened:
        odds += NEAR_TOP / _deepest(search, opened)
    if thumbs or kept or converted:
        said = sum(thumbs.values()) + any(kept.values()) + converted
        odds += SAID * max(-1, min(said, 1))
    return odds, timed / (timed + HALF_READ)


def _longest_untimed(
    opened: dict[str, int], stays: dict[str, float], following: Search | None
) -> float:
    """A click without a `dwell` lasts until the next click or search."""
    clicks = sorted((time, result) for result, time in opened.items())
    ends = [*(time for time, _ in clicks[1:]), following.at if following else 0]
    return max(
        min((end - time) / 1000, TASK_GAP_MS / 1000) if end > time else NEVER_BACK
        for (time, result), end in zip(clicks, ends, strict=True)
        if result not in stays
    )


def _deepest(search: Search, opened: dict[str, int]) -> int:
    """The place of the lowest result that was opened."""
    deepest, left = 1, set(opened)
    for place, result in enumerate(search.order or (r.id for r in search.results), 1):
        if result in left:
            deepest = place
            left.remove(result)
            if not left:
                break
    return deepest


def _likeness(query: str | None, other: str | None) -> float:
    """By pairs of characters, which serve for scripts without spaces too."""
    if not (query and other):
        return 0
    query, other = query[:100].lower(), other[:100].lower()
    shared = sum(query[n : n + 2] in other for n in range(len(query) - 1))
    return shared / max(len(query) - 1, len(other) - 1, 1)
