"""Adding events to the log, each once."""

from collections.abc import Sequence
from enum import Enum
from itertools import chain
from typing import Any

from msgspec import structs
from sqlalchemy import bindparam, delete, select, update

from intently.records.events import AnyInteraction, Document, Edit, Event, Search, owner_of
from intently.store import erasing
from intently.store.catalogue import VERSIONS
from intently.store.joining import join_sessions
from intently.store.packing import (
    encode,
    ids_or_texts,
    numbered,
    pack_document,
    pack_search,
    unpack_acts,
    unpack_interaction,
)
from intently.store.schema import documents, events
from intently.store.texts import TextNumbers
from intently.store.tombstones import Tombstones
from intently.store.transaction import AMONG, Transaction
from intently.text.queries import query_key

_e = events.c
_OF_ALL = ("id", "type", "time", "person")
_STORED = select(_e.id).where(_e.id.in_(AMONG))
_BODIES = select(_e.type, _e.time, _e.body).where(_e.id.in_(AMONG))
_OWNERS = select(_e.id, _e.person).where(_e.id.in_(AMONG), _e.type == "search")
_TAKE_WAITING = delete(events).where(_e.search.in_(AMONG)).returning(_e.time, _e.body)
_REPACK = update(events).where(_e.id == bindparam("which")).values(body=bindparam("packed"))

_Act = Search | Edit | AnyInteraction


class Outcome(Enum):
    ACCEPTED = "accepted"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    TOO_LONG = "too long"
    ERASED = "erased"


class Appender:
    def __init__(self) -> None:
        self._texts = TextNumbers()

    def append(self, tx: Transaction, batch: Sequence[Event], now: int) -> list[Outcome]:
        """An event without a time takes `now`, and is a duplicate whatever time it got before."""
        acts = [event for event in batch if not isinstance(event, Document)]
        outcomes = self._append_unless_erased(tx, acts, now)
        if len(acts) == len(batch):
            return outcomes
        versions = _append_documents(tx, [e for e in batch if isinstance(e, Document)], now)
        of_acts, of_documents = iter(outcomes), iter(versions)
        return [next(of_documents if isinstance(e, Document) else of_acts) for e in batch]

    def append_own(self, tx: Transaction, search: Search, now: int) -> bool:
        """For a search whose id was just made: it can be no duplicate, and nothing waits for it.

        Texts that are not known to be stored stay in its own row, which is quicker. Returns whether any did.
        """
        entries = numbered(ids_or_texts(search), self._texts.in_memory(tx))
        _insert_searches(tx, [search], [pack_search(search, entries)], now)
        if search.session:
            join_sessions(tx, [(search.session, search.user, _time(search, now))])
        return tuple in map(type, entries)

    def move_texts_out(self, tx: Transaction, search: Search) -> None:
        [body] = self._pack(tx, [search])
        tx.run(_REPACK, which=search.id, packed=body)

    def _append_unless_erased(
        self, tx: Transaction, acts: Sequence[_Act], now: int
    ) -> list[Outcome]:
        taken = {key for (key,) in tx.rows_among(_STORED, sorted({act.id for act in acts}))}
        tombstones = Tombstones.if_any(tx)
        # What is still in the log is someone else's, even if it was done in a session that they shared.
        erased = tombstones and tombstones.erased_among([a for a in acts if a.id not in taken])
        if not erased:
            return self._append_once(tx, acts, taken, now)
        erased.update(erasing.remove(tx, list(erased)))  # interactions may be waiting for a search
        wanted = [act for act in acts if act.id not in erased]
        outcomes = iter(self._append_once(tx, wanted, taken, now))
        return [Outcome.ERASED if act.id in erased else next(outcomes) for act in acts]

    def _append_once(
        self, tx: Transaction, acts: Sequence[_Act], taken: set[str], now: int
    ) -> list[Outcome]:
        outcomes = [Outcome.ACCEPTED] * len(acts)
        if not taken and len({act.id for act in acts}) == len(acts):
            self._insert(tx, acts, now)
            return outcomes
        new, again = [], {}
        for n, act in enumerate(acts):
            if act.id in taken:
                again[n] = act
            else:
                taken.add(act.id)
                new.append(act)
        self._insert(tx, new, now)
        rows: Any = tx.rows_among(_BODIES, [act.id for act in again.values()])
        stored = {event.id: event for event in unpack_acts(tx, rows)}
        for n, act in again.items():
            outcomes[n] = Outcome.DUPLICATE if _repeats(act, stored[act.id]) else Outcome.CONFLICT
        return outcomes

    def _insert(self, tx: Transaction, acts: Sequence[_Act], now: int) -> None:
        searches = [act for act in acts if isinstance(act, Search)]
        edits = [act for act in acts if isinstance(act, Edit)]
        _insert_searches(tx, searches, self._pack(tx, searches), now)
        # Interactions that came before their search go in again behind it, now with their owner.
        waiting = tx.rows_among(_TAKE_WAITING, [search.id for search in searches])
        interactions = [unpack_interaction(time, body) for time, body in waiting]
        interactions += [act for act in acts if not isinstance(act, (Search, Edit))]
        _insert_interactions(tx, interactions, now)
        rows = [(e.id, e.type, _time(e, now), e.person, encode(e)) for e in edits]
        tx.insert(events, (*_OF_ALL, "body"), rows)
        everything: chain[_Act] = chain(searches, interactions, edits)
        join_sessions(tx, [(a.session, a.user, _time(a, now)) for a in everything if a.session])

    def _pack(self, tx: Transaction, searches: Sequence[Search]) -> list[bytes]:
        lists = list(map(ids_or_texts, searches))
        texts = [entry for entry in set(chain.from_iterable(lists)) if isinstance(entry, bytes)]
        numbers = self._texts.find(tx, texts)
        return [
            pack_search(s, numbered(entries, numbers))
            for s, entries in zip(searches, lists, strict=True)
        ]


def _repeats(act: _Act, stored: _Act) -> bool:
    # Each row of a click log repeats its partial search, with the row's own time.
    if act.time is None or (isinstance(act, Search) and act.partial):
        return structs.replace(act, time=stored.time) == stored
    return act == stored


def _time(event: Event, now: int) -> int:
    return now if event.time is None else event.time


def _insert_searches(
    tx: Transaction, batch: Sequence[Search], bodies: list[bytes], now: int
) -> None:
    rows = [
        (
            s.id,
            s.type,
            _time(s, now),
            s.person,
            query_key(s.query, s.context),
            body,
        )
        for s, body in zip(batch, bodies, strict=True)
    ]
    tx.insert(events, (*_OF_ALL, "query_key", "body"), rows)


def _insert_interactions(tx: Transaction, batch: list[AnyInteraction], now: int) -> None:
    userless = [event.search for event in batch if event.user is None]
    owners: dict[str, str | None] = dict(tx.rows_among(_OWNERS, userless))
    rows = [
        (
            e.id,
            e.type,
            e.time or _time(e, now),
            owner_of(e, owners.get(e.search)),
            e.search,
            bytearray(encode(e)),
        )  # sqlite3 binds it quicker than bytes
        for e in batch
    ]
    tx.insert(events, (*_OF_ALL, "search", "body"), rows)


def _append_documents(tx: Transaction, batch: Sequence[Document], now: int) -> list[Outcome]:
    known: set[tuple[int | None, bytes]] = set()
    for _, time, body in tx.rows_among(VERSIONS, [document.id for document in batch]):
        known |= {(time, body), (None, body)}
    outcomes, rows = [], []
    for document in batch:
        body, time = pack_document(document), _time(document, now)
        if (document.time, body) in known:
            outcomes.append(Outcome.DUPLICATE)
            continue
        known |= {(time, body), (None, body)}
        outcomes.append(Outcome.ACCEPTED)
        rows.append((document.id, time, body))
    tx.insert(documents, ("id", "time", "body"), rows)
    return outcomes
