"""From the places where a phrase is used to the way a person would write it."""

from collections import defaultdict

from msgspec import Struct

from intently.text import stopwords
from intently.text.describe import Description
from intently.text.tokens import UNSPACED_JOINERS, is_particle, is_unspaced, word_of

MOST_WORDS, MOST_PAIRS = 4, 6
OFTEN, USUALLY = 0.5, 0.75  # the share of uses that a second word needs, and any further one
_LINKS = stopwords.LINKS | {"s"}  # they join two words of a name, and cannot end it
_ENGLISH_STOPS = stopwords.ENGLISH | stopwords.EMPTY_VERBS
_FOREIGN_STOPS = stopwords.IN_ANY_LANGUAGE - _ENGLISH_STOPS


class Use(Struct, gc=False):
    source: Description
    tokens: list[str]  # a whole text's, ending in a full stop
    start: int
    end: int


def as_written(uses: list[Use]) -> tuple[list[str], list[Description]]:
    """The phrase, completed on both sides, in its usual spelling; and some texts that hold it."""
    weight: defaultdict[str, float] = defaultdict(float)
    uses = _completed(_completed(uses, leftwards=True), leftwards=False)
    for use in uses:
        text = " ".join(use.tokens[use.start : use.end])
        # Running text shows which capitals belong to a name; titles capitalise everything.
        in_title = use.start < use.tokens.index(".")
        weight[text] += 1 / (1 + in_title) / (4 if text.isupper() else 1)
    return max(weight, key=weight.__getitem__).split(), [use.source for use in uses]


def _completed(uses: list[Use], *, leftwards: bool) -> list[Use]:
    """Take in words that usually stand beside the phrase: "York" becomes "New York"."""
    longer = uses
    while True:
        first, is_lone = longer[0], uses[0].end - uses[0].start == 1
        beside = [use.tokens[use.start - 1 if leftwards else use.end] for use in longer]
        lowered = [token.lstrip(UNSPACED_JOINERS).lower() for token in beside]
        if not (words := [token for token in lowered if token != "."]):
            return uses
        token = max(words, key=words.count)
        count, word = words.count(token), "and" if token == "&" else word_of(token)
        joined = first.tokens[first.start if leftwards else first.end][0] == "-"
        if count < max((OFTEN if is_lone else USUALLY) * len(uses), 2 - joined):
            return uses
        unspaced, is_lower = is_unspaced(word), beside[lowered.index(token)].islower()
        # With a capital, another language's stop word is part of a name: "Las Vegas".
        is_link = word in _LINKS or (is_lower and word in _FOREIGN_STOPS)
        # Two uses may be one sentence copied, which proves a name but not an ordinary word.
        is_unproven = count < 3 and is_lower and not (joined or is_lone)
        if (
            not word
            or (not is_link and (is_unproven or word in _ENGLISH_STOPS))
            or (unspaced and is_particle(word))
            or first.end - first.start >= (MOST_PAIRS if unspaced else MOST_WORDS)
            or word in map(word_of, first.tokens[first.start : first.end])
        ):
            return uses
        longer = [
            Use(use.source, use.tokens, use.start - leftwards, use.end + (not leftwards))
            for use, its_token in zip(longer, lowered, strict=True)
            if its_token == token
        ]
        uses = uses if is_link else longer
