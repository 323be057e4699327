"""A page's part in a profile: its terms and its vector, less the noise."""

import numpy as np
from msgspec import Struct

from intently.bounded_cache import remembering
from intently.interests.sums import slots_and_signs
from intently.text.arrays import Floats, Ints, Table, unit
from intently.text.describe import CACHED_TEXTS, TERM, Description, vectors_of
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
    slots: Ints
    signed: Floats  # the weights, as they go into those slots


_Words = tuple[Ints, Floats, list[str], Ints, Floats]


def _words(description: Description, terms: Table) -> _Words:
    tokens = description.tokens()
    words = [word_of(tokens[at]) for at in terms["at"].tolist()]
    ids, weights = terms["id"].copy(), unit(np.sqrt(terms["count"], dtype=float))
    slots, signs = slots_and_signs(ids)
    return ids, weights, words, slots, signs * weights


@remembering(CACHED_TEXTS)
def _all_words(description: Description) -> _Words:
    return _words(description, np.frombuffer(description.terms, TERM))


def content_of(reading: Reading, subject: list[Reading] | None = None) -> tuple[Content, float]:
    """With a trail's `subject` (its query and origin), unrelated terms go, and the page may count less."""
    description = reading.description
    vector = np.frombuffer(reading.vector, np.float32).astype(float)
    if not (subject and description.terms):
        return Content(vector, *_all_words(description)), 1.0
    terms = np.frombuffer(description.terms, TERM)
    theirs = np.frombuffer(b"".join(other.description.terms for other in subject), TERM)
    related = np.isin(terms["id"], theirs["id"])
    likeness = np.sqrt(related.sum() / len(terms)) * related.any()
    if description.coverage >= KNOWN_SHARE:
        centre = unit(vectors_of([other.description for other in subject]).sum(axis=0))
        related |= unit(vectors_of_words(terms["pieces"])) @ centre >= RELATED_WORD
        likeness = np.frombuffer(description.vector, np.float32) @ centre
    kept_share = float(np.clip(2 * likeness / RELATED_PAGE - 1, 0, 1))
    return Content(vector, *_words(description, terms[related])), kept_share
