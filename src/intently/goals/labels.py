"""Names for groups: real phrases from their own results."""

from collections import defaultdict

import numpy as np
from msgspec import Struct

from intently.text import stopwords
from intently.text.arrays import Floats, Ints, changes, runs
from intently.text.describe import stacked
from intently.text.phrases import PHRASE
from intently.text.queries import normalise
from intently.text.result_set import ResultSet
from intently.text.tokens import is_particle, is_unspaced, spell, term_of, tokenize, word_of

KEYWORDS = 5
CANDIDATES = 8
USES_COMPARED = 5
WORDS_ADDED = 2
TOP_RESULT_BONUS = 6.0  # searchers know a group by its first results
QUERY_BONUS = 1.25  # "Jaguar Cars" reads better than "Cars"
LONGEST_LABEL = 48
_NO_ENDS = frozenset("&").union(*stopwords.BY_LANGUAGE)


class Name(Struct, frozen=True):
    label: str
    keywords: list[str]
    refined_query: str


class _Use(Struct, gc=False):
    tokens: list[str]
    start: int
    end: int
    weight: float


class _Phrases:
    """Every use of a phrase, less those that only repeat the query, in cells by phrase and group."""

    def __init__(self, results: ResultSet, groups: Ints, count: int) -> None:
        self._descriptions = results.descriptions[-len(groups) :]  # learned goals come before them
        phrases, rows = stacked([d.phrases for d in self._descriptions], PHRASE)
        opens, closes = results.in_query(phrases["first"]), results.in_query(phrases["last"])
        order = np.flatnonzero(~(opens & closes))
        rows = rows[order]
        cells = phrases["id"][order].astype(np.int64) * (count + 1) + groups[rows] + 1
        by_cell, firsts = runs(cells)
        order, cells, self._rows = order[by_cell], cells[by_cell], rows[by_cell]
        self._uses = phrases.take(order)
        self._bounds = np.append(firsts, len(cells))
        phrase, group = np.divmod(cells[firsts], count + 1)
        phrase = changes(phrase).cumsum()
        inside = self._bounds[1:] - firsts
        quality = self._uses["quality"] * (1 + TOP_RESULT_BONUS / (self._rows + 4))
        quality = np.add.reduceat(quality, firsts)
        # Common in the group and rare outside it. One use proves little.
        fit: Floats = quality * (inside - 0.7) / np.bincount(phrase, inside)[phrase]
        fit *= np.where((opens | closes)[order[firsts]], QUERY_BONUS, 1)
        ranked = np.argsort(group * 2 - fit / (fit.max(initial=0) + 1))
        self.any_length = _first_of_each(ranked, group, count, CANDIDATES)
        words = ranked[self._uses["length"][firsts[ranked]] == 1]
        self.words = _first_of_each(words, group, count, KEYWORDS)

    def uses(self, cell: int) -> list[_Use]:
        first, end = self._bounds[cell : cell + 2].tolist()
        some = slice(first, min(end, first + USES_COMPARED))
        return [
            # Running text shows which capitals belong to a name; titles capitalise everything.
            _Use(self._descriptions[row].tokens(), at, at + length, quality / (1 + in_title))
            for row, (*_, quality, at, length, in_title) in zip(
                self._rows[some].tolist(), self._uses[some].tolist(), strict=True
            )
        ]

    def spell_words(self, cells: list[int]) -> list[str]:
        first = self._bounds[cells]
        places = zip(self._rows[first].tolist(), self._uses["at"][first].tolist(), strict=True)
        return [word_of(self._descriptions[row].token(at)) for row, at in places]


def _first_of_each(ranked: Ints, group: Ints, count: int, most: int) -> list[list[int]]:
    bounds = np.searchsorted(group[ranked], np.arange(1, count + 2)).tolist()
    return [ranked[bounds[n] : min(bounds[n + 1], bounds[n] + most)].tolist() for n in range(count)]


def name_groups(results: ResultSet, groups: Ints, count: int) -> list[Name | None]:
    """A name for each of the groups 0 to `count`, or None where its results offer no phrase."""
    phrases = _Phrases(results, groups, count)
    asked = set(map(term_of, tokenize(results.query))) - {""}
    taken = {normalise(results.query)}
    names: list[Name | None] = []
    for candidates, words in zip(phrases.any_length, phrases.words, strict=True):
        spelled = (_usual_spelling(_completed(phrases.uses(cell))) for cell in candidates)
        tokens = next((tokens for tokens in spelled if _is_usable(spell(tokens), taken)), None)
        if tokens is None:
            names.append(None)
            continue
        label = spell(tokens)
        taken.add(normalise(label))
        heading = label[0].upper() + label[1:] if tokens[0].islower() else label
        names.append(
            Name(heading, phrases.spell_words(words), _refine(results.query, asked, tokens))
        )
    return names


def _completed(uses: list[_Use]) -> list[_Use]:
    """Take in a word that nearly always stands beside the phrase: "York" becomes "New York"."""
    for side in (-1, 0):
        for _ in range(WORDS_ADDED):
            beside = [use.tokens[use.start - 1 if side else use.end].lower() for use in uses]
            token = max(beside, key=beside.count)
            joined = uses[0].tokens[uses[0].start if side else uses[0].end].startswith("-")
            usual = beside.count(token) >= max(0.75 * len(uses), 1 if joined else 2)
            if not (usual and _can_end_label(word_of(token))):
                break
            uses = [
                _Use(use.tokens, use.start + side, use.end + side + 1, use.weight)
                for use, its_token in zip(uses, beside, strict=True)
                if its_token == token
            ]
    return uses


def _can_end_label(word: str) -> bool:
    return bool(word) and word not in _NO_ENDS and not (is_unspaced(word) and is_particle(word))


def _usual_spelling(uses: list[_Use]) -> list[str]:
    weight: defaultdict[str, float] = defaultdict(float)
    for use in uses:
        text = " ".join(use.tokens[use.start : use.end])
        weight[text] += use.weight / (4 if text.isupper() else 1)
    return max(weight, key=weight.__getitem__).split()


def _is_usable(label: str, taken: set[str]) -> bool:
    letters = sum(map(str.isalpha, label))
    return letters > 1 and len(label) <= LONGEST_LABEL and normalise(label) not in taken


def _refine(query: str, asked: set[str], tokens: list[str]) -> str:
    """The query with the label's words added."""
    if asked <= set(map(term_of, tokens)):
        return spell(tokens).lower()
    if not is_unspaced(spell(tokens)):
        tokens = [token for token in tokens if term_of(token) not in asked]
    return " ".join(f"{query} {spell(tokens).lower()}".split())
