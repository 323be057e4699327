"""Names for groups: real phrases from their own results."""

from msgspec import Struct

from intently.goals.candidates import Candidates
from intently.goals.wording import as_written
from intently.text.arrays import Ints
from intently.text.describe import Description
from intently.text.queries import normalise
from intently.text.result_set import ResultSet
from intently.text.tokens import is_unspaced, spell, term_of, tokenize

LONGEST_LABEL = 48


class Name(Struct, frozen=True):
    label: str
    sources: list[Description]  # some texts that hold the label
    keywords: dict[str, Description]
    refined_query: str


def name_groups(results: ResultSet, groups: Ints, count: int) -> list[Name | None]:
    """A name for each of the groups 0 to `count`, or None where its results offer no phrase."""
    candidates = Candidates(results, groups, count)
    asked = set(map(term_of, tokenize(results.query))) - {""}
    taken = {normalise(results.query)}
    names: list[Name | None] = []
    for group, seeds in enumerate(candidates.seeds):
        name = None
        for tokens, sources in map(as_written, map(candidates.uses, seeds)):
            label = spell(tokens)
            if _is_readable(label) and (plain := normalise(label)) not in taken:
                taken.add(plain)
                heading = label[0].upper() + label[1:] if tokens[0].islower() else label
                name = Name(
                    heading,
                    sources,
                    _without_straddlers(candidates.keywords(group)),
                    _refine(results.query, asked, label, tokens),
                )
                break
        names.append(name)
    return names


def _is_readable(label: str) -> bool:
    return sum(map(str.isalpha, label)) > 1 and len(label) <= LONGEST_LABEL


def _without_straddlers(words: dict[str, Description]) -> dict[str, Description]:
    """Of the pairs 清华, 华大 and 大学, the middle one is no word."""
    pairs = [word for word in words if len(word) == 2 and is_unspaced(word)]
    if not pairs:
        return words
    firsts, lasts = {pair[0] for pair in pairs}, {pair[-1] for pair in pairs}
    straddlers = {pair for pair in pairs if pair[0] in lasts and pair[1] in firsts}
    return {word: source for word, source in words.items() if word not in straddlers} or words


def _refine(query: str, asked: set[str], label: str, tokens: list[str]) -> str:
    """The query with the label's words added."""
    terms = list(map(term_of, tokens))
    if asked.issubset(terms):
        return label.lower()
    if not (asked.isdisjoint(terms) or is_unspaced(label)):
        label = spell(
            [token for token, term in zip(tokens, terms, strict=True) if term not in asked]
        )
    return " ".join(f"{query} {label.lower()}".split())
