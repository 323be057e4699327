"""From the places where a phrase is used to the way a person would write it."""

from collections import defaultdict

from msgspec import Struct

from intently.text import stopwords
from intently.text.describe import Description
from intently.text.tokens import UNSPACED_JOINERS, is_particle, is_unspaced, word_of

MOST_WORDS, MOST_PAIRS = 4, 6
USUALLY = 0.75


class Use(Struct, gc=False):
    source: Description
    tokens: list[str]  # a whole text's, ending in a full stop
    start: int
    end: int
    weight: float


def as_written(uses: list[Use]) -> tuple[list[str], list[Description]]:
    """The phrase, completed on both sides, in its usual spelling; and some texts that hold it."""
    weight: defaultdict[str, float] = defaultdict(float)
    uses = _completed(_completed(uses, leftwards=True), leftwards=False)
    for use in uses:
        text = " ".join(use.tokens[use.start : use.end])
        weight[text] += use.weight / (4 if text.isupper() else 1)
    return max(weight, key=weight.__getitem__).split(), [use.source for use in uses]


def _completed(uses: list[Use], *, leftwards: bool) -> list[Use]:
    """Take in words that usually stand beside the phrase: "York" becomes "New York"."""
    longer = uses
    while True:
        first = longer[0]
        beside = [use.tokens[use.start - 1 if leftwards else use.end] for use in longer]
        lowered = [token.lstrip(UNSPACED_JOINERS).lower() for token in beside]
        token = max(lowered, key=lowered.count)
        count, joined = (
            lowered.count(token),
            first.tokens[first.start if leftwards else first.end][0] == "-",
        )
        if token == "." or count < max(USUALLY * len(uses), 2 - joined):
            return uses
        word = "and" if token == "&" else word_of(token)
        unspaced = is_unspaced(word)
        # Two uses may be one sentence copied, which proves a name but not an ordinary word.
        is_ordinary = beside[lowered.index(token)].islower() and word not in stopwords.LINKS
        if (
            not word
            or (count < 3 and is_ordinary and not joined)
            or first.end - first.start >= (MOST_PAIRS if unspaced else MOST_WORDS)
            or word in map(word_of, first.tokens[first.start : first.end])
        ):
            return uses
        longer = [
            Use(
                use.source, use.tokens, use.start - leftwards, use.end + (not leftwards), use.weight
            )
            for use, its_token in zip(longer, lowered, strict=True)
            if its_token == token
        ]
        if word not in stopwords.IN_ANY_LANGUAGE and not (unspaced and is_particle(word)):
            uses = longer
        elif word not in stopwords.LINKS:
            return uses
