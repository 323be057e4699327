"""How much a query can gain from personal interests, from 0 to 1."""

import re

from intently.ranking.listing import Listing
from intently.text.result_set import query_words
from intently.text.tokens import has_unspaced

TELLING_CLICKS = 5
TWO_WORDS = 0.6
AMBIGUOUS_BITS = 1.5
_ADDRESS = re.compile(r"(https?://|www\.)\S+|\S+\.(com|org|net|edu|gov)")


def ambiguity(listing: Listing) -> float:
    crowd = listing.crowd
    if _ADDRESS.fullmatch(listing.query):
        return 0.0
    # A long query has already said what is meant.
    words = len(query_words(listing.query)[0])
    if has_unspaced(listing.query):
        words = words * 2 // 3 + 1  # its terms are overlapping pairs
    by_length = min(1.0, TWO_WORDS / max(words - 1, 0.5) ** 2)
    if crowd.total_clicks < TELLING_CLICKS or crowd.click_entropy is None:
        return by_length
    if crowd.kind == "navigational":
        return 0.0
    return by_length * min(crowd.click_entropy / AMBIGUOUS_BITS, 1)
