"""Our own "did you mean", for when no source offers one."""

from intently.behaviour.popular import commonest
from intently.records.sources import Gathered, SearchOptions
from intently.service.installation import Installation
from intently.store import suggestions
from intently.text import spelling
from intently.text.queries import normalise

MOST_SLIPS, MOST_TRIES = 2, 5
SEEN_IN_RESULTS = 5.0  # log-odds


def own_correction(
    home: Installation,
    query: str,
    context: str | None,
    found: Gathered,
    options: SearchOptions,
    spent: float,
) -> str | None:
    suspects = spelling.suspects(query, found.results)
    # With more unknown words than that, it is another language or a list of names.
    if not 0 < len(suspects) <= MOST_SLIPS or options.language not in ("", "en"):
        return None
    asked_of = [options.source] if options.source else home.sources.names()
    answered = set(map(str.casefold, asked_of)) - {one.source.casefold() for one in found.failures}
    has_index = home.sources.index_name.casefold() in answered and not options.images
    if has_index:  # a snippet is only a part of its page
        suspects = [word for word in suspects if not home.engine.words_held([word])]
    if not suspects:
        return None
    if asked := _from_the_crowd(home, query, context, suspects):
        return asked
    seen = spelling.words_in(found.results)
    indexed = _near_in_index(home, suspects) if has_index else set()
    guesses = {word: _guesses(word, seen, indexed) for word in suspects}
    sure = {
        word: next(
            (g for g in some if g in seen or (has_index and home.engine.words_held([g]))), word
        )
        for word, some in guesses.items()
    }
    if (corrected := spelling.with_words(query, sure)).lower() != query.lower():
        return corrected
    # Asking again takes time and may cost money, so it is kept for a page with nothing on it.
    best = {word: some[0] for word, some in guesses.items() if some}
    has_time = spent < home.settings.source_seconds / 2
    if best and has_time and not found.results and not found.failures:
        corrected = spelling.with_words(query, best)
        return corrected if home.sources.gather(corrected, options, spent).results else None
    return None


def _near_in_index(home: Installation, suspects: list[str]) -> set[str]:
    """The index holds stems, so its pages must tell how the words are written."""
    near = home.engine.words_held(o for word in suspects for o in spelling.one_slip_from(word))
    pages = home.engine.search(" ".join(near[:MOST_TRIES]), 2 * MOST_TRIES) if near else []
    return spelling.words_in(pages).intersection(near)


def _guesses(word: str, seen: set[str], indexed: set[str]) -> list[str]:
    odds = spelling.likely_words(word, seen | indexed)
    return sorted(odds, key=lambda g: (-odds[g] - SEEN_IN_RESULTS * (g in seen), g))[:MOST_TRIES]


def _from_the_crowd(
    home: Installation, query: str, context: str | None, suspects: list[str]
) -> str | None:
    """A popular query that is one slip away."""
    marked = (normalise(spelling.with_words(query, {word: "\0"})) for word in suspects)
    names = [
        suggestions.name_of(around.replace("\0", other), context)
        for word, around in zip(suspects, marked, strict=True)
        for other in spelling.one_slip_from(word)
    ]
    with home.database.reading() as tx:
        return next((p.query for p in commonest(suggestions.popular_among(tx, names))), None)
