"""The part of `learn` that publishes completions and related queries."""

from collections.abc import Iterator, Sequence
from itertools import islice

from intently.behaviour.episodes import Episode
from intently.behaviour.popular import LEAST_PEOPLE, busy_beginnings, popular, votes_of
from intently.behaviour.related import Relations
from intently.records.models import Popular, Suggestions
from intently.store import models
from intently.store.database import Database
from intently.store.suggestions import BEGINNING, POPULAR, RELATED, all_popular, name_of
from intently.store.transaction import PAGE_ROWS
from intently.text.queries import normalise


class SuggestionLearner:
    def __init__(self) -> None:
        self._relations = Relations()
        self._unsaved: list[tuple[str, Popular]] = []

    def offer(self, key: str, episodes: Sequence[Episode]) -> None:
        if len(episodes) >= LEAST_PEOPLE and (found := popular(votes := votes_of(episodes))):
            search = episodes[0].search
            self._unsaved.append(
                (POPULAR + name_of(normalise(search.query), search.context), found)
            )
            self._relations.add(key, found, votes)

    def take_popular(self) -> list[tuple[str, Popular]]:
        taken, self._unsaved = self._unsaved, []
        return taken

    def finish(self, database: Database, generation: int) -> None:
        """Call it once the popular queries have been saved."""
        _save(database, generation, RELATED, self._relations.by_query())
        self._relations = Relations()  # training the ranker needs the memory
        with database.reading() as tx:
            _save(database, generation, BEGINNING, busy_beginnings(all_popular(tx, generation)))


def _save(
    database: Database, generation: int, kind: str, lists: Iterator[tuple[str, list[Popular]]]
) -> None:
    while some := [(kind + name, Suggestions(best)) for name, best in islice(lists, PAGE_ROWS)]:
        with database.writing() as tx:
            models.save(tx, generation, some)
