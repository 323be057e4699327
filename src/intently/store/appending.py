"""Adding events to the log, each once."""

from collections.abc import Sequence
from enum import Enum

from sqlalchemy import delete, select

from intently.records.events import AnyInteraction, Document, Event, Search, owner_of
from intently.store.packing import pack, pack_search, unpack_interaction
from intently.store.schema import documents, events, texts
from intently.store.transaction import AMONG, Row, Transaction
from intently.text.queries import query_key

_COLUMNS = ("id", "type", "time", "person", "session", "search", "query_key", "context", "body")
_EVENTS = select(events.c.id, events.c.time, events.c.body).where(events.c.id.in_(AMONG))
_OWNERS = select(events.c.id, events.c.person).where(
    events.c.id.in_(AMONG), events.c.type == "search"
)
_TAKE_WAITING = (
    delete(events).where(events.c.search.in_(AMONG)).returning(events.c.time, events.c.body)
)
_VERSIONS = select(documents.c.id, documents.c.time, documents.c.body).where(
    documents.c.id.in_(AMONG)
)

_Packed = tuple[AnyInteraction, int, bytes]  # an event, its time and its body


class Outcome(Enum):
    ACCEPTED = "accepted"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"


def append(tx: Transaction, batch: Sequence[Event], now: int) -> list[Outcome]:
    """An event without a time takes `now`, and counts as sent again whatever time it got before."""
    outcomes = iter(_append_acts(tx, [e for e in batch if not isinstance(e, Document)], now))
    versions = iter(_append_documents(tx, [e for e in batch if isinstance(e, Document)], now))
    return [next(versions if isinstance(event, Document) else outcomes) for event in batch]


def _append_acts(
    tx: Transaction, acts: Sequence[Search | AnyInteraction], now: int
) -> list[Outcome]:
    stored = {row[0]: row[1:] for row in tx.rows_among(_EVENTS, [act.id for act in acts])}
    outcomes, searches, interactions = [], list[Row](), list[_Packed]()
    needed: dict[bytes, bytes] = {}
    for act in acts:
        body, its_texts = pack_search(act) if isinstance(act, Search) else (pack(act), [])
        if before := stored.get(act.id):
            same = before[1] == body and act.time in (None, before[0])
            outcomes.append(Outcome.DUPLICATE if same else Outcome.CONFLICT)
            continue
        time = now if act.time is None else act.time
        stored[act.id] = (time, body)
        outcomes.append(Outcome.ACCEPTED)
        if isinstance(act, Search):
            needed.update(its_texts)
            about = (act.person, act.session, None, query_key(act.query, act.context), act.context)
            searches.append((act.id, act.type, time, *about, body))
        else:
            interactions.append((act, time, body))
    tx.insert(texts, ("digest", "body"), list(needed.items()), if_absent=True)
    tx.insert(events, _COLUMNS, searches)
    _insert_interactions(tx, _take_waiting(tx, [row[0] for row in searches]) + interactions)
    return outcomes


def _take_waiting(tx: Transaction, search_ids: list[str]) -> list[_Packed]:
    """Interactions that came before their search go in again behind it, now with their owner."""
    rows = tx.rows_among(_TAKE_WAITING, search_ids)
    return [(unpack_interaction(time, body), time, body) for time, body in rows]


def _insert_interactions(tx: Transaction, batch: list[_Packed]) -> None:
    owners: dict[str, str | None] = dict(
        tx.rows_among(_OWNERS, [e.search for e, _, _ in batch if e.user is None])
    )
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
        body = pack(document)
        if (document.time, body) in known:
            outcomes.append(Outcome.DUPLICATE)
            continue
        time = now if document.time is None else document.time
        known |= {(time, body), (None, body)}
        outcomes.append(Outcome.ACCEPTED)
        rows.append((document.id, time, body))
    tx.insert(documents, ("id", "time", "body"), rows)
    return outcomes
