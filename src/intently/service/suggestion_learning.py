"""The part of `learn` that publishes completions and related queries."""

from collections.abc import Sequence

from intently.behaviour.episodes import Episode
from intently.behaviour.popular import LEAST_PEOPLE, busy_beginnings, popular, votes_of
from intently.behaviour.related import Relations, leads_of
from intently.records.models import Popular, Suggestions
from intently.records.shares import Leads
from intently.store import models
from intently.store.database import Database
from intently.store.models import Draft
from intently.store.suggestions import BEGINNING, POPULAR, RELATED, name_of
from intently.store.transaction import PAGE_ROWS
from intently.text.queries import normalise


def suggestion_of(episodes: Sequence[Episode]) -> tuple[str, Leads] | None:
    """One query's name and leads, if it may be shown to anyone."""
    if len(episodes) >= LEAST_PEOPLE and (found := popular(votes := votes_of(episodes))):
        search = episodes[0].search
        return name_of(normalise(search.query), search.context), leads_of(found, votes)
    return None


class SuggestionLearner:
    def __init__(self, database: Database, draft: Draft) -> None:
        self._database, self._draft, self._relations = database, draft, Relations()
        self._unsaved: list[tuple[str, Popular | Suggestions]] = []

    def add(self, key: str, name: str, leads: Leads) -> None:
        self._keep(POPULAR + name, leads.popular)
        self._relations.add(key, leads)

    def finish(self) -> None:
        for key, best in self._relations.by_query():
            self._keep(RELATED + key, Suggestions(best))
        self._save()
        with self._database.reading() as tx:
            named = models.starting(tx, self._draft.number, POPULAR, Popular)
            for beginning, best in busy_beginnings(named):
                self._keep(BEGINNING + beginning, Suggestions(best))
        self._save()

    def _keep(self, key: str, model: Popular | Suggestions) -> None:
        self._unsaved.append((key, model))
        if len(self._unsaved) == PAGE_ROWS:
            self._save()

    def _save(self) -> None:
        with self._database.writing(synced=False) as tx:
            models.save(tx, self._draft, self._unsaved)
        self._unsaved = []
