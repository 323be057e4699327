"""What a `learn` must redo. The rest it takes over from the published generation."""

from contextlib import suppress
from importlib.metadata import version

from intently.errors import DamagedError
from intently.records.models import SITE_KEY, QueryModel
from intently.records.shares import (
    CHECKPOINT_KEY,
    MEMBER_SHARE,
    QUERY_SHARE,
    Checkpoint,
    MemberShare,
    QueryShare,
)
from intently.service import forgetting
from intently.service.damage import has_damaged_models
from intently.service.installation import Installation, now_ms
from intently.service.understanding import Moment
from intently.store import changes, facts, models, reading
from intently.store.catalogue import changed_documents
from intently.store.transaction import Transaction

LONG_HISTORY = 100  # events. `learn` saves these profiles, and a search any shorter one
_RELEASE = version("intently")


def settings_of(home: Installation) -> str:
    return f"{home.settings.goal_method} {home.settings.anonymous_weight} {forgetting.oldest_kept(home)}"


class Plan:
    """Begins a generation, and fills it with what still holds."""

    def __init__(self, home: Installation, full: bool) -> None:
        self._home, self.settings = home, settings_of(home)
        with home.database.writing() as tx:  # so no event with an earlier place is yet to come
            self.draft = models.begin_generation(tx, now_ms())
            self.events_seen, self.events = reading.events_so_far(tx), facts.last_place(tx)
        with home.database.reading() as tx:
            moment = Moment(home, tx)
            self.basis, self.documents = moment.topics.basis, moment.versions.documents
            self.conditions = f"{_RELEASE} {self.basis} {self.settings} {moment.versions.erasures}"
            touched = None
            with suppress(DamagedError):  # what is damaged must not be handed on
                touched = None if full else self._touched(tx, moment.versions.models)
            self.queries, self.people = touched or (list(reading.query_keys(tx)), _all_people(tx))

    def _touched(self, tx: Transaction, published: int) -> tuple[list[str], list[str]] | None:
        last = models.load(tx, published, CHECKPOINT_KEY, Checkpoint)
        if last is None or last.conditions != self.conditions or has_damaged_models(tx):
            return None
        if (documents := changed_documents(tx, last.documents)) is None:
            return None
        queries = changes.touched_queries(tx, last.events)
        queries |= self._take_over(tx, published, set(documents))
        if documents:  # only a person's profile knows which pages it has read
            return sorted(queries), _all_people(tx)
        editors = set(reading.editors(tx))
        return sorted(queries), [
            person
            for person in sorted(changes.touched_people(tx, last.events))
            if person in editors or reading.count_of(tx, person, self.events) >= LONG_HISTORY
        ]

    def _take_over(self, tx: Transaction, published: int, documents: set[str]) -> set[str]:
        """Returns the queries that list one of the documents."""
        outdated = set()
        for rows in models.all_encoded(tx, published):
            kept = []
            for key, body in rows:
                if key.startswith(QUERY_SHARE):
                    models.decode(body, QueryShare)
                elif key.startswith(MEMBER_SHARE):
                    models.decode(body, MemberShare)
                elif ":" in key or key == SITE_KEY:
                    continue  # made anew from the shares
                elif documents and documents.intersection(
                    models.decode(body, QueryModel).tally.results
                ):
                    outdated.add(key)
                kept.append((key, body))
            with self._home.database.writing(synced=False) as writer:
                models.save_encoded(writer, self.draft, kept)
        return outdated


def _all_people(tx: Transaction) -> list[str]:
    """Those with a profile worth saving, or who may be in a group."""
    return sorted({*reading.editors(tx), *reading.people_with_events(tx, LONG_HISTORY)})
