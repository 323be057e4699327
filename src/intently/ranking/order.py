"""The order of one list: the fused score, and then the rules that outrank it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs

from intently.interests import probabilities
from intently.interests.choices import Choices
from intently.ranking.fusion import Fusion
from intently.ranking.interest import TopicMatcher
from intently.ranking.listing import Listing
from intently.ranking.signals import FAMILIES, Searcher, Signal, Signals
from intently.text.arrays import Flags, Floats, Ints

STATED_WEIGHT = 10.0
SITE_WEIGHT, THUMB_WEIGHT = 2.5, 4.0
RESERVED_PLACES = (4, 9)  # counted from 0
CLEAR_LIFT = 0.5
REPEAT_LEANING = 6.0
CLEARLY_STATED = 0.25

# Every row of `Ordering.credits`.
CAUSES = (*FAMILIES, "stated", "group", "site", "rating")
_ROW = {cause: n for n, cause in enumerate(CAUSES)}
_PERSONAL = np.isin(
    CAUSES, ("history", "interest", "session", "goal", "similar", "stated", "group")
).astype(float)
_LEARNED = slice(_ROW["history"], _ROW["fields"])
_SITE_CREDITS = {"raise": SITE_WEIGHT, "lower": -SITE_WEIGHT}


class Ordering(Struct, frozen=True):
    order: Ints  # rows of the listing, best first, less the blocked ones
    credits: Floats  # a row for each cause, a column for each result
    relevance: Floats
    lift: Floats  # what is owed to this person or group
    pinned: Ints
    repeats: Floats
    kept_in_view: list[int]
    choices: Choices

    def rearranged(self, listing: Listing, ids: Sequence[str]) -> "Ordering":
        """In the order of an earlier reply, less whatever was blocked then or has been since."""
        row_of = {listing.ids[row]: row for row in self.order.tolist()}
        order = np.array([row_of[key] for key in ids if key in row_of], np.intp)
        return structs.replace(self, order=order, kept_in_view=[])

    def imposed(self, rows: Sequence[int]) -> "Ordering":
        """In an experiment's order. Only the pins are then a reason for anything."""
        return structs.replace(
            self,
            order=np.array(rows, np.intp),
            credits=np.zeros_like(self.credits),
            repeats=np.zeros_like(self.repeats),
            kept_in_view=[],
        )

    def leanings(self) -> Floats:
        """How much more than others this person wants each result."""
        return np.asarray(self.lift + REPEAT_LEANING * (self.repeats > 0))


def order_results(
    listing: Listing, searcher: Searcher, signals: Signals, fusion: Fusion, group: str | None
) -> Ordering:
    """Without evidence this is exactly the engine's order."""
    count, profile = len(listing), searcher.profile
    credits = np.zeros((len(CAUSES), count))
    credits[: len(FAMILIES)] = fusion.credits(signals.values)
    credits[_ROW["stated"]] = STATED_WEIGHT * signals.stated
    if group:
        interests = probabilities.as_group(group, searcher.groups)
        credits[_ROW["group"]] = STATED_WEIGHT * TopicMatcher(listing).match(interests)
    if profile.thumbs:
        thumbs = map(profile.thumbs.get, listing.ids)
        credits[_ROW["rating"]] = [THUMB_WEIGHT * thumb.value if thumb else 0 for thumb in thumbs]
    pinned, allowed = np.zeros(count, int), None
    if profile.choices.sites:
        rules = [profile.choices.rule_for(result.url) for result in listing.results]
        credits[_ROW["site"]] = [_SITE_CREDITS.get(rule or "", 0) for rule in rules]
        pinned[:] = [rule == "pin" for rule in rules]
        allowed = np.array([rule != "block" for rule in rules])
    if profile.choices.sites or profile.choices.values or profile.thumbs:
        _put_edits_first(credits, listing, profile.choices)

    scores, lift = credits.sum(axis=0), _PERSONAL @ credits
    # What the person has turned down since outranks their having opened it.
    refused = (credits[_ROW["rating"]] < 0) | (credits[_ROW["site"]] < 0) | (signals.stated < -0.1)
    repeats = signals.values[Signal.REPEATS] * ~refused
    order: Ints = np.lexsort((-scores, -repeats, -pinned))
    if allowed is not None:
        order = order[allowed[order]]
    kept: list[int] = []
    if listing.query and lift.max(initial=0) > CLEAR_LIFT:
        others = ~refused & (lift < CLEAR_LIFT) & (True if allowed is None else allowed)
        fixed = int(np.count_nonzero(pinned[order] + repeats[order]))
        order, kept = _keep_in_view(listing, order, scores - lift, others, fixed)
    slope, offset = fusion.calibration
    relevance = (1 + np.tanh((slope * scores + offset) / 2)) / 2
    return Ordering(order, credits, relevance, lift, pinned, repeats, kept, profile.choices)


def _put_edits_first(credits: Floats, listing: Listing, choices: Choices) -> None:
    """Interests grow with every click, so no fixed weight would be sure to outrank them."""
    learned, site = credits[_LEARNED], credits[_ROW["site"]]
    turned_down = (site < 0) | (credits[_ROW["rating"]] < 0)
    learned[:, turned_down] = np.minimum(learned[:, turned_down], 0)
    lifts = learned.sum(axis=0)
    behind = lifts.max() - lifts
    site += behind * ((site > 0) & ~turned_down)
    if choices.values and behind.any():
        stated = credits[_ROW["stated"]]
        share = (stated / (STATED_WEIGHT * CLEARLY_STATED)).clip(0, 1) * (site == 0) * ~turned_down
        for row in share.nonzero()[0].tolist():
            if any(choices.value_for(topic.path) for topic in listing.topics[row]):
                stated[row] += share[row] * behind[row]


def _keep_in_view(
    listing: Listing, order: Ints, impersonal: Floats, others: Flags, fixed: int
) -> tuple[Ints, list[int]]:
    """The best results that the person's interests did nothing for stay on the first page."""
    first_page = (-impersonal).argsort(kind="stable")[: RESERVED_PLACES[-1] + 1]
    rows, kept = order.tolist(), []
    best = first_page[others[first_page]].tolist()
    if len(best) > 2:  # the second should not mean the same as the first
        best[1] = best[1 + int((listing.vectors[best[1:]] @ listing.vectors[best[0]]).argmin())]
    for row, place in zip(best, RESERVED_PLACES, strict=False):
        if rows.index(row) > place >= fixed:
            rows.remove(row)
            rows.insert(place, row)
            kept.append(row)
    return np.array(rows, np.intp), kept
