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
    for phrases, words in zip(candidates.phrases, candidates.words, strict=True):
        name = None
        for tokens, sources in map(as_written, map(candidates.uses, phrases)):
            label = spell(tokens)
            if _is_readable(label) and (plain := normalise(label)) not in taken:
                taken.add(plain)
                heading = label[0].upper() + label[1:] if tokens[0].islower() else label
                name = Name(
                    heading,
                    sources,
                    {word: words[word] for word in _without_straddlers(list(words))},
                    _refine(results.query, asked, tokens),
                )
                break
        names.append(name)
    return names


def _is_readable(label: str) -> bool:
    return sum(map(str.isalpha, label)) > 1 and len(label) <= LONGEST_LABEL


def _without_straddlers(words: list[str]) -> list[str]:
    """Of the pairs 清华, 华大 and 大学, the middle one is no word."""
    pairs = [word for word in words if is_unspaced(word) and len(word) == 2]
    firsts, lasts = {pair[0] for pair in pairs}, {pair[-1] for pair in pairs}
    return [w for w in words if not (w in pairs and w[0] in lasts and w[1] in firsts)] or words


def _refine(query: str, asked: set[str], tokens: list[str]) -> str:
    """The query with the label's words added."""
    if asked <= set(map(term_of, tokens)):
        return spell(tokens).lower()
    if not is_unspaced(spell(tokens)):
        tokens = [token for token in tokens if term_of(token) not in asked]
    return " ".join(f"{query} {spell(tokens).lower()}".split())
