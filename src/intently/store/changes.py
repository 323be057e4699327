"""The queries and people that events after some place in the log have touched."""

from sqlalchemy import bindparam, select

from intently.store.schema import events
from intently.store.transaction import Transaction

_new, _cited = events.c, events.alias().c
_IS_NEW = _new.seq > bindparam("after")
# Without DISTINCT, which would have SQLite walk a whole index rather than the end of the log.
_ASKED = select(_new.query_key).where(_IS_NEW)
_ACTED_ON = select(_cited.query_key).where(_IS_NEW, _cited.id == _new.search)
_PEOPLE = select(_new.person).where(_IS_NEW)


def touched_queries(tx: Transaction, after: int) -> set[str]:
    pages = (rows for statement in (_ASKED, _ACTED_ON) for rows in tx.pages(statement, after=after))
    return {key for rows in pages for (key,) in rows if key}


def touched_people(tx: Transaction, after: int) -> set[str]:
    return {person for rows in tx.pages(_PEOPLE, after=after) for (person,) in rows if person}
