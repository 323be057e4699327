"""Adding events to the log, each once."""

from collections.abc import Sequence
from enum import Enum

from msgspec import structs
from sqlalchemy import bindparam, delete, select, update

from intently.records.events import AnyInteraction, Document, Edit, Event, Search, owner_of
from intently.store import erasing
from intently.store.joining import join_sessions
from intently.store.packing import (
    ids_or_texts,
    is_search,
    pack,
    pack_search,
    unpack_interaction,
    unpack_searches,
)
from intently.store.schema import documents, events
from intently.store.texts import TextNumbers
from intently.store.tombstones import Tombstones
from intently.store.transaction import AMONG, Transaction
from intently.text.queries import query_key

_e, _d = events.c, documents.c
_COLUMNS = ("id", "type", "time", "person", "session", "search", "query_key", "context", "body")
_EVENTS = select(_e.id, _e.time, _e.body).where(_e.id.in_(AMONG))
_OWNERS = select(_e.id, _e.person).where(_e.id.in_(AMONG), _e.type == "search")
_TAKE_WAITING = delete(events).where(_e.search.in_(AMONG)).returning(_e.time, _e.body)
_REPACK = update(events).where(_e.id == bindparam("which")).values(body=bindparam("packed"))
_VERSIONS = select(_d.id, _d.time, _d.body).where(_d.id.in_(AMONG))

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
        acts = iter(
            self._append_unless_erased(tx, [e for e in batch if not isinstance(e, Document)], now)
        )
        versions = iter(_append_documents(tx, [e for e in batch if isinstance(e, Document)], now))
        return [next(versions if isinstance(event, Document) else acts) for event in batch]

    def append_own(self, tx: Transaction, search: Search, now: int) -> bool:
        """For a search whose id was just made: it can be no duplicate, and nothing waits for it.

        Texts that are not known to be stored stay in its own row, which is quicker. Returns whether any did.
        """
        entries = ids_or_texts(search)
        numbers = self._texts.known(tx, entries)
        _insert_searches(tx, [(search, _time(search, now), pack_search(search, entries, numbers))])
        if search.session:
            join_sessions(tx, [(search.session, search.user, _time(search, now))])
        return len(numbers) < len(entries) and bytes in set(
            map(type, set(entries) - numbers.keys())
        )

    def move_texts_out(self, tx: Transaction, search: Search) -> None:
        [body] = self._pack(tx, [search], add=True)
        tx.run(_REPACK, which=search.id, packed=body)

    def _append_unless_erased(
        self, tx: Transaction, acts: Sequence[_Act], now: int
    ) -> list[Outcome]:
        tombstones = Tombstones.if_any(tx)
        if not (erased := tombstones and tombstones.erased_among(acts)):
            return self._append_acts(tx, acts, now)
        # An id that is in the log belongs to another event, which stays.
        absent = erased - {row[0] for row in tx.rows_among(_EVENTS, erased)}
        erasing.remove(tx, list(absent))  # interactions that were waiting for such a search
        outcomes = iter(self._append_acts(tx, [act for act in acts if act.id not in erased], now))
        return [Outcome.ERASED if act.id in erased else next(outcomes) for act in acts]

    def _append_acts(self, tx: Transaction, acts: Sequence[_Act], now: int) -> list[Outcome]:
        stored = {row[0]: row[1:] for row in tx.rows_among(_EVENTS, [act.id for act in acts])}
        firsts: dict[str, int] = {}
        new = [
            a for n, a in enumerate(acts) if a.id not in stored and firsts.setdefault(a.id, n) == n
        ]
        bodies = self._pack(tx, new, add=True)
        rows = [(act, _time(act, now), body) for act, body in zip(new, bodies, strict=True)]
        searches = [(a, time, body) for a, time, body in rows if isinstance(a, Search)]
        _insert_searches(tx, searches)
        # Interactions that came before their search go in again behind it, now with their owner.
        waiting = tx.rows_among(_TAKE_WAITING, [search.id for search, _, _ in searches])
        waited = [(unpack_interaction(time, body), time, body) for time, body in waiting]
        _insert_interactions(
            tx,
            waited
            + [(a, time, body) for a, time, body in rows if not isinstance(a, Search | Edit)],
        )
        edits = [(a, time, body) for a, time, body in rows if isinstance(a, Edit)]
        tx.insert(
            events,
            ("id", "type", "time", "person", "session", "body"),
            [(e.id, e.type, time, e.person, e.session, body) for e, time, body in edits],
        )
        join_sessions(tx, [(a.session, a.user, t) for a, t, _ in (*rows, *waited) if a.session])
        outcomes = [Outcome.ACCEPTED] * len(acts)
        if len(new) < len(acts):
            stored |= {act.id: (time, body) for act, time, body in rows}
            again = [n for n, act in enumerate(acts) if firsts.get(act.id) != n]
            for n, body in zip(
                again, self._pack(tx, [acts[n] for n in again], add=False), strict=True
            ):
                time, before = stored[acts[n].id]
                act = acts[n]
                # Each row of a click log repeats its search, with the row's own time.
                is_on_time = act.time in (None, time) or (type(act) is Search and act.partial)
                same = is_on_time and (before == body or _holds(tx, act, before))
                outcomes[n] = Outcome.DUPLICATE if same else Outcome.CONFLICT
        return outcomes

    def _pack(self, tx: Transaction, acts: Sequence[_Act], *, add: bool) -> list[bytes]:
        lists = [ids_or_texts(act) for act in acts if isinstance(act, Search)]
        bodies = (entry for entries in lists for entry in entries if isinstance(entry, bytes))
        numbers, entries = self._texts.find(tx, bodies, add=add), iter(lists)
        return [
            pack_search(act, next(entries), numbers) if isinstance(act, Search) else pack(act)
            for act in acts
        ]


def _holds(tx: Transaction, act: _Act, body: bytes) -> bool:
    """Whether the body is this search, with some texts that were never moved out."""
    if not (isinstance(act, Search) and is_search(body)):
        return False
    return unpack_searches(tx, [(0, body)]) == [structs.replace(act, time=0)]


def _time(event: Event, now: int) -> int:
    return now if event.time is None else event.time


def _insert_searches(tx: Transaction, batch: list[tuple[Search, int, bytes]]) -> None:
    rows = [
        (
            s.id,
            s.type,
            time,
            s.person,
            s.session,
            None,
            query_key(s.query, s.context),
            s.context,
            body,
        )
        for s, time, body in batch
    ]
    tx.insert(events, _COLUMNS, rows)


def _insert_interactions(tx: Transaction, batch: list[tuple[AnyInteraction, int, bytes]]) -> None:
    userless = [event.search for event, _, _ in batch if event.user is None]
    owners: dict[str, str | None] = dict(tx.rows_among(_OWNERS, userless))
    rows = [
        (
            e.id,
            e.type,
            time,
            owner_of(e, owners.get(e.search)),
            e.session,
            e.search,
            None,
            None,
            body,
        )
        for e, time, body in batch
    ]
    tx.insert(events, _COLUMNS, rows)


def _append_documents(tx: Transaction, batch: Sequence[Document], now: int) -> list[Outcome]:
    known: set[tuple[int | None, bytes]] = set()
    for _, time, body in tx.rows_among(_VERSIONS, [document.id for document in batch]):
        known |= {(time, body), (None, body)}
    outcomes, rows = [], []
    for document in batch:
        body, time = pack(document), _time(document, now)
        if (document.time, body) in known:
            outcomes.append(Outcome.DUPLICATE)
            continue
        known |= {(time, body), (None, body)}
        outcomes.append(Outcome.ACCEPTED)
        rows.append((document.id, time, body))
    tx.insert(documents, ("id", "time", "body"), rows)
    return outcomes
