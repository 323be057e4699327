"""Why a result stands where it does. A reason is given only for what pushed it the way that it moved."""

from functools import lru_cache

import numpy as np

from intently.ranking.listing import Listing
from intently.ranking.order import CAUSES, Ordering
from intently.records.addresses import site_of
from intently.records.replies import Ranked, Reason

WORTH_SAYING = 0.05  # log-odds
BESIDE_THE_MAIN = 0.4  # a second reason needs this share of the first's weight

# For a push up, and for a push down.
_TEXTS = {
    "crowd": ("Often chosen for this search", "Seldom chosen for this search"),
    "history": ("You opened this before", "You passed over this before"),
    "interest": ("Fits your interest in {}", "Further from your usual interests"),
    "session": (
        "Close to what you have just been reading",
        "Further from what you have just been reading",
    ),
    "goal": ("Fits the meaning that you seem to want", "Another meaning than you seem to want"),
    "similar": (
        "People with similar tastes chose results like this",
        "People with similar tastes passed over results like this",
    ),
    "fields": (
        "Its details resemble results that get chosen",
        "Its details resemble results that get passed over",
    ),
    "stated": (
        "You said that you are interested in {}",
        "You said that you are less interested in {}",
    ),
    "group": ("For people interested in {}", "Of less interest to people interested in {}"),
    "site": ("You raised {}", "You lowered {}"),
    "rating": ("You gave this a thumb up", "You gave this a thumb down"),
}
_PINNED = Reason("pin", "You pinned this site")
_REPEAT = Reason("repeat", "You opened this before for the same search")
_KEPT = Reason("variety", "Kept in view, in case you mean something else")


@lru_cache(maxsize=4096)
def _reason(cause: str, is_up: bool, subject: str) -> Reason:
    text = _TEXTS[cause][not is_up]
    if "{}" in text and not subject:
        return Reason(cause, "Like pages that you have opened" if is_up else _TEXTS["interest"][1])
    return Reason(cause, text.format(subject))


def ranked_results(listing: Listing, ordering: Ordering, group: str | None) -> list[Ranked]:
    order, readings = ordering.order, listing.readings
    why = _reasons(listing, ordering, group)
    relevance = ordering.relevance[order]
    # Never rises down the list, even where a rule and not the relevance placed a result.
    scores = np.where((ordering.pinned + ordering.repeats)[order] > 0, 1, relevance)
    scores = np.maximum.accumulate(scores[::-1])[::-1]
    return [
        Ranked(listing.ids[row], score, chance, row + 1, readings[row].topics, why.get(row, ()))
        for row, score, chance in zip(
            order.tolist(), scores.round(4).tolist(), relevance.round(4).tolist(), strict=True
        )
    ]


def _reasons(
    listing: Listing, ordering: Ordering, group: str | None
) -> dict[int, tuple[Reason, ...]]:
    order = ordering.order
    moved = np.sign(order.argsort().argsort() - np.arange(len(order)))  # up is 1
    why: dict[int, tuple[Reason, ...]] = {}
    if moved.any():
        credits = ordering.credits[1:]
        # What every result gets moves none of them.
        usual = np.clip(0, credits.min(axis=1), credits.max(axis=1))
        push = (credits[:, order] - usual[:, None]) * moved
        columns = np.arange(len(order))
        main = push.argmax(axis=0)
        strongest = push[main, columns]
        push[main, columns] = 0
        second = push.argmax(axis=0)
        second[push[second, columns] < np.maximum(BESIDE_THE_MAIN * strongest, WORTH_SAYING)] = -1
        said = np.flatnonzero(strongest >= WORTH_SAYING)
        for row, is_up, *causes in np.stack([order, moved > 0, main, second])[:, said].T.tolist():
            names = [CAUSES[cause + 1] for cause in causes if cause >= 0]
            why[row] = tuple(
                [_reason(name, is_up, _subject(name, listing, row, group)) for name in names]
            )
    why |= dict.fromkeys(ordering.kept_in_view, (_KEPT,))
    why |= dict.fromkeys(np.flatnonzero(ordering.repeats).tolist(), (_REPEAT,))
    return why | dict.fromkeys(np.flatnonzero(ordering.pinned).tolist(), (_PINNED,))


def _subject(cause: str, listing: Listing, row: int, group: str | None) -> str:
    if cause in ("interest", "stated"):
        topics = listing.readings[row].topics
        return topics[0].path.rpartition("/")[2] if topics else ""
    if cause == "site":
        return site_of(listing.results[row].url)
    return group or "" if cause == "group" else ""
