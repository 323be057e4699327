"""A page's part in a profile: its terms and its vector, less the noise."""

import numpy as np
from msgspec import Struct

from intently.text.arrays import Floats, Ints, unit
from intently.text.describe import TERM, vectors_of
from intently.text.encoders import KNOWN_SHARE
from intently.text.tokens import word_of
from intently.text.word_vectors import vectors_of_words
from intently.topics.reader import Reading

RELATED_WORD, RELATED_PAGE = 0.08, 0.2  # cosines


class Content(Struct, frozen=True, gc=False):
    vector: Floats
    ids: Ints
    weights: Floats
    words: list[str]


def content_of(reading: Reading, subject: list[Reading] | None = None) -> tuple[Content, float]:
    """With a trail's `subject` (its query and origin), unrelated terms go, and the page may count less."""
    description, kept_share = reading.description, 1.0
    terms = np.frombuffer(description.terms, TERM)
    if subject and len(terms):
        theirs = np.frombuffer(b"".join(other.description.terms for other in subject), TERM)
        related = np.isin(terms["id"], theirs["id"])
        likeness = np.sqrt(related.sum() / len(terms)) * related.any()
        if description.coverage >= KNOWN_SHARE:
            centre = unit(vectors_of([other.description for other in subject]).sum(axis=0))
            related |= unit(vectors_of_words(terms["pieces"])) @ centre >= RELATED_WORD
            likeness = np.frombuffer(description.vector, np.float32) @ centre
        terms, kept_share = terms[related], float(np.clip(2 * likeness / RELATED_PAGE - 1, 0, 1))
    tokens = description.tokens()
    words = [word_of(tokens[at]) for at in terms["at"].tolist()]
    vector = np.frombuffer(reading.vector, np.float32).astype(float)
    return Content(
        vector, terms["id"], unit(np.sqrt(terms["count"], dtype=float)), words
    ), kept_share
