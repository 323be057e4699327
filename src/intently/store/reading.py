"""Reading the log: as episodes, or whole."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import starmap

from sqlalchemy import bindparam, exists, func, literal_column, select

from intently.behaviour.episodes import Episode
from intently.records.events import SIMULATED, AnyInteraction, Edit, Event, Search
from intently.store.packing import (
    unpack_acts,
    unpack_document,
    unpack_edit,
    unpack_interaction,
    unpack_searches,
)
from intently.store.schema import documents, events
from intently.store.transaction import AMONG, Transaction

KEYS_A_PAGE = 500
_e, _d = events.c, documents.c

_SEARCHES = select(_e.seq, _e.person, _e.time, _e.body).where(_e.id.in_(AMONG), _e.type == "search")
_INTERACTIONS = select(_e.seq, _e.person, _e.time, _e.body).where(_e.search.in_(AMONG))
_LATEST_OF_QUERY = (
    select(_e.time, _e.body)
    .where(_e.query_key == bindparam("key"))
    .order_by(_e.time.desc(), _e.id.desc())
    .limit(bindparam("most"))
)
_LATEST_OF_PERSON = (
    select(_e.time, _e.body)
    .where(_e.person == bindparam("person"), _e.type == "search")
    .order_by(_e.time.desc(), _e.id.desc())
    .offset(bindparam("skip"))
    .limit(bindparam("most"))
)
_QUERY_KEYS = (
    select(_e.query_key).distinct().where(_e.query_key > bindparam("after")).order_by(_e.query_key)
).limit(KEYS_A_PAGE)
_TOUCHED = select(_e.seq, func.coalesce(_e.search, _e.id), _e.type).where(
    _e.person == bindparam("person"), _e.seq > bindparam("after")
)
_HAS_EVENTS = select(exists().where(_e.person == bindparam("person")))
_COUNT = select(func.count()).where(_e.person == bindparam("person"), _e.seq <= bindparam("until"))
_IS_EDIT = _e.type == literal_column("'edit'")  # a literal, or the partial index would not apply
_EDITS = select(_e.time, _e.body).where(_e.person == bindparam("person"), _IS_EDIT)
_EDITORS = select(_e.person).distinct().where(_IS_EDIT)
_BUSY_PEOPLE = (
    select(_e.person)
    .where(_e.person.is_not(None))
    .group_by(_e.person)
    .having(func.count() >= bindparam("least"))
)
_LAST_PLACES = select(
    *(select(func.coalesce(func.max(c.seq), 0)).scalar_subquery() for c in (_e, _d))
)
_HAS_SIMULATED = select(exists().where(_e.id.between(SIMULATED, SIMULATED + "~")))
_FILLED = select(exists().select_from(events) | exists().select_from(documents))
_ALL_EVENTS = select(_e.type, _e.time, _e.body).order_by(_e.time, _e.type != "search", _e.id)
_OWN_EVENTS = _ALL_EVENTS.where(_e.person == bindparam("person"))
_ALL_DOCUMENTS = select(_d.time, _d.body).order_by(_d.time, _d.id, _d.body)


def numbered_searches(
    tx: Transaction, ids: Iterable[str], with_results: Container[str] | None = None
) -> list[tuple[int, str | None, Search]]:
    """Those that exist, each with its place in the log and the person that it belongs to."""
    rows = tx.rows_among(_SEARCHES, ids)
    searches = unpack_searches(tx, [(time, body) for _, _, time, body in rows], with_results)
    return [(row[0], row[1], search) for row, search in zip(rows, searches, strict=True)]


def numbered_interactions(
    tx: Transaction, search_ids: Iterable[str]
) -> defaultdict[str, list[tuple[int, str | None, AnyInteraction]]]:
    by_search = defaultdict(list)
    for seq, person, time, body in tx.rows_among(_INTERACTIONS, search_ids):
        event = unpack_interaction(time, body)
        by_search[event.search].append((seq, person, event))
    return by_search


def episodes_of(tx: Transaction, searches: Sequence[Search]) -> list[Episode]:
    followed = numbered_interactions(tx, [search.id for search in searches])
    return [Episode.of(search, [event for *_, event in followed[search.id]]) for search in searches]


def episode(tx: Transaction, search_id: str) -> Episode | None:
    found = episodes_of(tx, [search for *_, search in numbered_searches(tx, [search_id])])
    return found[0] if found else None


def episodes_of_query(tx: Transaction, key: str, most: int) -> list[Episode]:
    """The latest, oldest first."""
    return episodes_of(tx, unpack_searches(tx, tx.rows(_LATEST_OF_QUERY, key=key, most=most)[::-1]))


def query_keys(tx: Transaction) -> Iterator[str]:
    after = ""
    while page := [key for (key,) in tx.rows(_QUERY_KEYS, after=after)]:
        yield from page
        after = page[-1]


def touched_by(tx: Transaction, person: str, after: int) -> list[tuple[int, str, str]]:
    """The place, the search and the type of each of a person's events after that place."""
    return tx.rows(_TOUCHED, person=person, after=after)


def has_events(tx: Transaction, person: str | None) -> bool:
    return bool(tx.value(_HAS_EVENTS, person=person))


def count_of(tx: Transaction, person: str, until: int) -> int:
    return int(tx.value(_COUNT, person=person, until=until))


def latest_searches(tx: Transaction, person: str, skip: int, most: int) -> list[Episode]:
    rows = tx.rows(_LATEST_OF_PERSON, person=person, skip=skip, most=most)
    return episodes_of(tx, unpack_searches(tx, rows))


def edits_of(tx: Transaction, person: str) -> list[Edit]:
    return list(starmap(unpack_edit, tx.rows(_EDITS, person=person)))


def editors(tx: Transaction) -> list[str]:
    return sorted(person for (person,) in tx.rows(_EDITORS))


def people_with_events(tx: Transaction, least: int) -> list[str]:
    return [person for (person,) in tx.rows(_BUSY_PEOPLE, least=least)]


def events_so_far(tx: Transaction) -> int:
    """Rises with every event that is added."""
    return sum(tx.rows(_LAST_PLACES)[0])


def has_simulated(tx: Transaction) -> bool:
    return bool(tx.value(_HAS_SIMULATED))


def is_empty(tx: Transaction) -> bool:
    return not tx.value(_FILLED)


def all_events(tx: Transaction, person: str | None = None) -> Iterator[Event]:
    """Documents, then the rest, each by time: the order of arrival leaves no trace.

    With a `person`, only what they did.
    """
    for rows in () if person else tx.pages(_ALL_DOCUMENTS):
        yield from (unpack_document(time, body) for time, body in rows)
    for rows in tx.pages(_OWN_EVENTS, person=person) if person else tx.pages(_ALL_EVENTS):
        yield from unpack_acts(tx, rows)
