"""Completions, related queries and spelling corrections."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from intently.behaviour.popular import LONGEST_SUGGESTION, MOST_SUGGESTIONS, commonest
from intently.interests.choices import Choices
from intently.records.replies import Goal
from intently.records.sources import Gathered, SearchOptions
from intently.service.correcting import own_correction
from intently.service.installation import Installation
from intently.store import reading, suggestions
from intently.store.transaction import Transaction
from intently.text import stopwords
from intently.text.dictionary import english
from intently.text.queries import normalise, query_key

SHORTEST_BEGINNING = 2


class Suggester:
    def __init__(self, home: Installation) -> None:
        self._home = home

    def complete(self, prefix: str, person: str | None, context: str | None = None) -> list[str]:
        """With nothing typed, only the person's own."""
        typed = normalise(prefix)
        if typed and prefix[-1].isspace():
            typed = normalise(prefix + "x")[:-1]  # the space stays, in scripts that use one
        if len(typed) > LONGEST_SUGGESTION:
            return []
        with self._home.database.reading() as tx:
            own = _own_queries(tx, person, context, typed) if person else []
            crowd = suggestions.completing(tx, suggestions.name_of(typed, context)) if typed else []
        endings = _word_endings(self._home, typed)
        return _distinct(chain(own, (p.query for p in commonest(crowd)), endings))

    def related(
        self, query: str, context: str | None, goals: list[Goal], offered: Sequence[str] = ()
    ) -> list[str]:
        """`offered` is what the sources suggest."""
        with self._home.database.reading() as tx:
            crowd = suggestions.related_to(tx, query_key(query, context))
        return _distinct(chain((p.query for p in crowd), (g.query for g in goals), offered), query)

    def correct(
        self,
        query: str,
        context: str | None,
        found: Gathered,
        options: SearchOptions,
        spent: float = 0,
    ) -> str | None:
        """`spent` is the seconds that the search has taken so far."""
        if offered := _distinct(found.corrections, query):
            return offered[0]
        if len(query) > LONGEST_SUGGESTION:
            return None
        return own_correction(self._home, query, context, found, options, spent)


def _own_queries(tx: Transaction, person: str, context: str | None, typed: str) -> list[str]:
    fitting = [
        (time, query)
        for time, query in suggestions.latest_queries(tx, person, context)
        if len(query) <= LONGEST_SUGGESTION and normalise(query).startswith(typed)
    ]
    ignores = Choices.of(reading.edits_of(tx, person) if fitting else ()).forgetting.ignores
    return [query for time, query in fitting if not ignores(time)]


def _word_endings(home: Installation, typed: str) -> Iterator[str]:
    head, space, last = typed.rpartition(" ")
    if len(last) >= SHORTEST_BEGINNING:
        words = list(english().beginning(last, 8 * MOST_SUGGESTIONS))
        for word in (
            home.engine.words_held(words)
            if home.sources.names() == [home.sources.index_name]
            else words
        ):
            if word not in stopwords.ENGLISH:
                yield head + space + word


def _distinct(queries: Iterable[str], but: str = "") -> list[str]:
    """The first few, each once."""
    kept, unwanted = dict[str, str](), ("", normalise(but))
    for query in queries:
        if (same := normalise(query)) not in unwanted:
            kept.setdefault(same, " ".join(query.split()))
            if len(kept) == MOST_SUGGESTIONS:
                break
    return list(kept.values())
