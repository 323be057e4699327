"""What the spread of a query's clicks says about it."""

from collections.abc import Sequence

import numpy as np

from intently.behaviour.feedback import FeedbackSession, votes
from intently.records.events import QueryKind

NAVIGATIONAL_TOP_SHARE = 0.5
NAVIGATIONAL_CLICKS = 1.5
TRANSACTIONAL_SHARE = 0.1


def click_entropy(clicks: Sequence[float]) -> float:
    """In bits, over results. High where people want different things."""
    counts = np.array([count for count in clicks if count > 0])
    return float((counts / counts.sum() * np.log2(counts.sum() / counts)).sum())


def query_kind(clicked: Sequence[FeedbackSession], clicks: Sequence[float]) -> QueryKind:
    """`clicked` are the sessions with a click, and `clicks` the count for each result."""
    weights = votes(clicked)
    if (
        np.average([session.converted for session in clicked], weights=weights)
        >= TRANSACTIONAL_SHARE
    ):
        return "transactional"
    per_search = np.average([len(set(session.clicks)) for session in clicked], weights=weights)
    gathered = max(clicks) > NAVIGATIONAL_TOP_SHARE * sum(clicks)
    return "navigational" if gathered and per_search < NAVIGATIONAL_CLICKS else "informational"
