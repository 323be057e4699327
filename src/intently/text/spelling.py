"""Which words of a query may be slips, and what each could have been."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import log
from string import ascii_lowercase

from intently.records.events import Result
from intently.text import stopwords
from intently.text.dictionary import LONGEST_WORD, english

SHORTEST_WORD, SHORTEST_WITH_TWO_SLIPS = 4, 8
# A slip's cost is a log of odds. There are many more ways to hit a wrong key than to miss one.
SMALL_SLIP, WRONG_KEY, TWO_SLIPS, FIRST_LETTER = 0.0, 2.5, 7.0, 2.0
UNLISTED_COUNT = 20_000  # about that of the dictionary's rarest words

# Not beside a digit, dot, hyphen or the like: that is a code, an address or an excluded word.
_PLAIN_WORD = re.compile(
    rf'(?<![^\s"“(])[A-Za-z][a-z]{{{SHORTEST_WORD - 1},{LONGEST_WORD - 1}}}(?=[.,?!"”)]*(?:\s|$))'
)
_WORD = re.compile(r"[^\W_]+")
_FOREIGN = stopwords.IN_ANY_LANGUAGE - stopwords.ENGLISH - stopwords.EMPTY_VERBS


def suspects(query: str, results: Sequence[Result]) -> list[str]:
    """The plain words that neither the results nor the dictionary hold."""
    # A capital marks a name, but a phone gives one to the first of several words.
    sentence = " " in query.strip() and query[1:].islower()
    words = [w.lower() for w in _PLAIN_WORD.findall(query) if sentence or w.islower()]
    unseen = [word for word in dict.fromkeys(words) if not is_among(word, results)]
    if not unseen or _is_foreign(query):
        return []
    known = english().counts(unseen)
    return [word for word in unseen if word not in known]


def is_among(word: str, results: Iterable[Result]) -> bool:
    return any(word in (text := _text(r)) and word in _WORD.findall(text) for r in results)


def words_in(results: Iterable[Result]) -> set[str]:
    return set(_WORD.findall(" ".join(map(_text, results))))


def with_words(query: str, changes: Mapping[str, str]) -> str:
    return _PLAIN_WORD.sub(lambda word: changes.get(word[0].lower(), word[0]), query)


def one_slip_from(word: str) -> dict[str, float]:
    """Each string that one slip could have turned into the word, with the cost of that slip."""
    costs: dict[str, float] = {}
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        wrong = [head + letter + tail[1:] for letter in ascii_lowercase] if tail else []
        small = [head + letter + tail for letter in ascii_lowercase]
        small.append(head + tail[1:2] + tail[:1] + tail[2:])
        (small if head[-1:] == tail[:1] else wrong).append(head + tail[1:])
        costs = dict.fromkeys(wrong, WRONG_KEY) | costs | dict.fromkeys(small, SMALL_SLIP)
    del costs[word]
    return {other: cost + FIRST_LETTER * (other[0] != word[0]) for other, cost in costs.items()}


def likely_words(word: str, seen: set[str]) -> dict[str, float]:
    """What may have been meant, in English or among the words seen, with its log-odds."""
    costs = one_slip_from(word)
    counts = dict.fromkeys(seen.intersection(costs), float(UNLISTED_COUNT))
    counts |= english().counts(costs)
    if not counts and len(word) >= SHORTEST_WITH_TWO_SLIPS:
        pool = dict.fromkeys(filter(str.isalpha, seen), float(UNLISTED_COUNT))
        pool |= english().beginning(word[:2])
        counts = {other: pool[other] for other in _two_slips_from(word, pool)}
    return {other: log(count) - costs.get(other, TWO_SLIPS) for other, count in counts.items()}


def _two_slips_from(word: str, others: Iterable[str]) -> list[str]:
    from symspellpy.editdistance import DamerauOsa  # type: ignore[import-untyped]  # slow to load

    letters, distance = set(word), DamerauOsa().distance
    return [
        other
        for other in others
        if abs(len(other) - len(word)) <= 2
        and len(letters.symmetric_difference(other)) <= 3
        and distance(word, other, 2) > 0
    ]


def _text(result: Result) -> str:
    return f"{result.title} {result.snippet} {result.url}".lower()


def _is_foreign(query: str) -> bool:
    words = _WORD.findall(query.lower())
    small = _FOREIGN.intersection(words)
    return not all(map(str.isascii, words)) or len(english().counts(small)) < len(small)
