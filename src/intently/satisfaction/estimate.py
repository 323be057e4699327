"""Satisfaction, estimated from what the searcher did."""

from collections.abc import Sequence

from intently.behaviour.episodes import Episode
from intently.records.events import Dwell

NEIGHBOURS = 30  # an estimate rests on no more of the person's searches than this, on either side


def estimates(own: Sequence[Episode]) -> list[float]:
    """From 0 to 1, for each of one person's searches in time order."""
    stays = ([e.seconds for e in episode.interactions if type(e) is Dwell] for episode in own)
    return [longest / (longest + 30) for longest in (max(stay, default=0) for stay in stays)]
