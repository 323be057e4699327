"""Why a result stands where it does. A reason is given only for what pushed it the way that it moved."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from intently.bounded_cache import remembering
from intently.interests.choices import Choices
from intently.interests.probabilities import NEUTRAL
from intently.ranking.listing import Listing
from intently.ranking.order import CAUSES, Ordering
from intently.records.addresses import site_of
from intently.records.replies import Ranked, Reason, TopicChance
from intently.topics.taxonomy import lineage

WORTH_SAYING = 0.05  # log-odds
BESIDE_THE_MAIN = 0.4  # a second reason needs this share of the first's weight

# For a push up, and for a push down.
_TEXTS = {
    "crowd": ("Often chosen for this search", "Seldom chosen for this search"),
    "history": ("You opened this before", "You passed over this before"),
    "interest": ("Fits your interest in {topic}", "Further from your usual interests"),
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
        "You said that you are interested in {topic}",
        "You said that you are less interested in {topic}",
    ),
    "group": (
        "For people interested in {group}",
        "Of less interest to people interested in {group}",
    ),
    "site": ("You raised {site}", "You lowered {site}"),
    "rating": ("You gave this a thumb up", "You gave this a thumb down"),
}
_FROM_GROUPS = (
    "People who share your interests liked this topic",
    "People who share your interests disliked this topic",
)
_PINNED = Reason("pin", "You pinned this site")
_REPEAT = Reason("repeat", "You opened this before for the same search")
_KEPT = Reason("variety", "Kept in view, in case you mean something else")


_ABOUT_A_SITE, _STATED = CAUSES.index("site"), CAUSES.index("stated")


def ranked_results(listing: Listing, ordering: Ordering, group: str | None) -> list[Ranked]:
    order = ordering.order
    rows, relevance = order.tolist(), ordering.relevance[order].round(4)
    # Never rises down the list, even where a rule and not the relevance placed a result.
    scores = np.where((ordering.pinned + ordering.repeats)[order] > 0, 1, relevance)
    scores = np.maximum.accumulate(scores[::-1])[::-1]
    why = _pushes(listing, ordering, group)
    why |= dict.fromkeys(ordering.kept_in_view, (_KEPT,))
    why |= dict.fromkeys(ordering.repeats.nonzero()[0].tolist(), (_REPEAT,))
    why |= dict.fromkeys(ordering.pinned.nonzero()[0].tolist(), (_PINNED,))
    return list(
        map(
            Ranked,
            map(listing.ids.__getitem__, rows),
            scores.tolist(),
            relevance.tolist(),
            (order + 1).tolist(),
            map(listing.topics.__getitem__, rows),
            map(why.get, rows, repeat(())),
        )
    )


def _pushes(
    listing: Listing, ordering: Ordering, group: str | None
) -> dict[int, tuple[Reason, ...]]:
    order, places = ordering.order, np.arange(len(ordering.order))
    moved = np.sign(order.argsort().argsort() - places)  # up is 1
    if not moved.any():
        return {}
    credits = ordering.credits.take(order, axis=1)
    credits[0] = 0  # the engine's rank is what the move is measured from
    # What every result gets moves none of them.
    push = (
        credits - np.minimum(np.maximum(credits.min(axis=1), 0), credits.max(axis=1))[:, None]
    ) * moved
    main = push.argmax(axis=0)
    strongest = push[main, places]
    push[main, places] = 0
    second = push.argmax(axis=0)
    second *= push[second, places] >= np.maximum(BESIDE_THE_MAIN * strongest, WORTH_SAYING)
    said = (strongest >= WORTH_SAYING).nonzero()[0]
    rows, links = order[said].tolist(), listing.results
    sites = (
        (site_of(links[row].url) for row in rows) if credits[_ABOUT_A_SITE].any() else repeat("")
    )
    topics = (own[0].path if own else "" for own in map(listing.topics.__getitem__, rows))
    causes = (main[said].tolist(), second[said].tolist(), (moved[said] > 0).tolist())
    named: Iterable[str] = repeat("")
    if ordering.choices.values or ordering.choices.affinities:
        named = [
            _named_topic(listing.topics[row], ordering.choices, is_up) if _STATED in both else ""
            for row, *both, is_up in zip(rows, *causes, strict=True)
        ]
    reasons = map(_reasons, *causes, topics, named, sites, repeat(group or ""))
    return dict(zip(rows, reasons, strict=True))


def _named_topic(topics: Sequence[TopicChance], choices: Choices, is_up: bool) -> str:
    """The topic in the person's own words that pushed a result this way, if there is one."""
    for topic in topics:
        above = lineage(topic.path)
        path = next((path for path in above if path in choices.values), above[-1])
        value = choices.values.get(path, choices.affinities.get(path, NEUTRAL))
        if value > NEUTRAL if is_up else value < NEUTRAL:
            return path
    return ""


@remembering(8192)
def _reasons(
    main: int, second: int, is_up: bool, topic: str, named: str, site: str, group: str
) -> tuple[Reason, ...]:
    """A `second` of 0 is none."""
    reasons = []
    for cause in (CAUSES[number] for number in (main, second) if number):
        text, name = _TEXTS[cause][not is_up], topic.rpartition("/")[2]
        if cause == "interest" and is_up and not topic:
            text = "Like pages that you have opened"
        elif cause == "stated":
            text, name = text if named else _FROM_GROUPS[not is_up], named.rpartition("/")[2]
        reasons.append(Reason(cause, text.format(topic=name, site=site, group=group)))
    return tuple(reasons)
