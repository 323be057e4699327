"""The passage of a page that best fits a query."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from intently.text import stopwords
from intently.text.tokens import (
    MARKS,
    SOFT_HYPHEN,
    folded,
    is_unspaced,
    stem,
    term_of,
    tokenize,
    word_of,
)

SNIPPET_CHARACTERS = 280
LEAD_IN = 80
MOST_MATCHES = 2000
_WORD_REST = rf"(?:[^\W_\u3000-\u9fff]|[{MARKS}])*"
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")


class QueryMatcher:
    def __init__(self, query: str) -> None:
        words = set(map(word_of, tokenize(query))) - {""}
        words = words - stopwords.ENGLISH or words
        self._terms = set(map(stem, words))
        # Stemming every word of every page would be slow, so this finds the few worth stemming.
        self._pattern = re.compile("|".join(map(_pattern, sorted(words))) or "$^", re.IGNORECASE)

    def matches(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and term of each query word in the text."""
        for match in self._pattern.finditer(text):
            if (term := term_of(match[0])) in self._terms:
                yield match.start(), match.end(), term

    def snippet(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text.replace(SOFT_HYPHEN, ""))
        start = self._best_start(text) if len(text) > SNIPPET_CHARACTERS else 0
        end = start + SNIPPET_CHARACTERS
        if end < len(text) and (space := text.rfind(" ", end - 30, end)) > 0:
            end = space
        return (
            "… " * (start > 0) + " ".join(text[start:end].split()) + "\u00a0…" * (end < len(text))
        )

    def _best_start(self, text: str) -> int:
        """The start of the best passage's sentence, if that is near."""
        best = self._best_passage(text)
        earliest = max(best - LEAD_IN, 0)
        ends = [match.end() for match in _SENTENCE_END.finditer(text, earliest, best)]
        return ends[-1] if ends else earliest and max(text.find(" ", earliest, best) + 1, earliest)

    def _best_passage(self, text: str) -> int:
        """The earliest place with the most different query words."""
        reach = SNIPPET_CHARACTERS - LEAD_IN
        latest: dict[str, int] = {}
        best = most = 0
        for start, end, term in islice(self.matches(text), MOST_MATCHES):
            latest[term] = start
            near = [at for at in latest.values() if at >= end - reach]
            if len(near) > most:
                best, most = min(near) if end > reach else 0, len(near)
            if most == len(self._terms):
                break
        return best


def _pattern(word: str) -> str:
    if is_unspaced(word):
        return re.escape(word)
    root = stem(word)
    prefix = root[:-1] if len(root) > 3 else root  # a stem may end differently: "pony", "poni"
    accented = _accented_forms()
    letters = (f"[{c}{accented[c]}]" if c in accented else re.escape(c) for c in prefix)
    # One ß stands for two letters of the stem.
    any_accents = "".join(letters).replace(f"[s{accented['s']}]" * 2, f"[s{accented['s']}]{{1,2}}")
    return rf"(?<![a-z0-9])(?:{re.escape(word)}|{any_accents}){_WORD_REST}"


@cache
def _accented_forms() -> dict[str, str]:
    """For each plain Latin, Greek or Cyrillic letter, the others that fold to it."""
    forms: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, chain(range(0xC0, 0x530), range(0x1E00, 0x2000))):
        if letter.islower() and (plain := folded(letter)[:1]) != letter:
            forms[plain] += letter
    return dict(forms)
