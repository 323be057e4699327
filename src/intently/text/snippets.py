"""The passage of a page that best fits a query."""

import re
from collections.abc import Iterator
from itertools import islice

from intently.text import stopwords
from intently.text.tokens import is_unspaced, stem, term_of, tokenize, word_of

SNIPPET_CHARACTERS = 280
LEAD_IN = 80
MOST_MATCHES = 60
_ACCENTED = "\u00c0-\u024f"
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
        start = self._best_start(text) if len(text) > SNIPPET_CHARACTERS else 0
        end = start + SNIPPET_CHARACTERS
        if end < len(text) and (space := text.rfind(" ", end - 30, end)) > 0:
            end = space
        return "… " * (start > 0) + " ".join(text[start:end].split()) + " …" * (end < len(text))

    def _best_start(self, text: str) -> int:
        """The earliest place with the most different query words, from a sentence's start if near."""
        found = list(islice(self.matches(text), MOST_MATCHES))
        reach = SNIPPET_CHARACTERS - LEAD_IN

        def variety(start: int) -> int:
            return len({term for at, end, term in found if start <= at and end <= start + reach})

        best = max([0, *(at for at, _, _ in found)], key=variety)
        earliest = max(best - LEAD_IN, 0)
        ends = [match.end() for match in _SENTENCE_END.finditer(text, earliest, best)]
        return ends[-1] if ends else earliest and max(text.find(" ", earliest, best) + 1, earliest)


def _pattern(word: str) -> str:
    if is_unspaced(word):
        return re.escape(word)
    root = stem(word)
    prefix = root[:-1] if len(root) > 3 else root  # a stem may end differently: "pony", "poni"
    letters = (f"[{c}{_ACCENTED}]" if c.isascii() and c.isalpha() else re.escape(c) for c in prefix)
    return rf"(?<![a-z0-9])(?:{re.escape(word)}|{''.join(letters)})[^\W\u3000-\u9fff]*"
