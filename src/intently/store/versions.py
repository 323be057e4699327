"""What a request must check, in one statement, to know that its caches still hold."""

from typing import NamedTuple

from sqlalchemy import select

from intently.store.catalogue import LAST_DOCUMENT
from intently.store.counters import ERASED
from intently.store.models import CURRENT
from intently.store.topic_setup import LAST_SETUP
from intently.store.transaction import Transaction

_VERSIONS = select(
    *(part.scalar_subquery() for part in (CURRENT, LAST_DOCUMENT, LAST_SETUP, ERASED))
)


class Versions(NamedTuple):
    models: int
    documents: int
    topics: int
    erasures: int


def versions(tx: Transaction) -> Versions:
    return Versions(*tx.rows(_VERSIONS)[0])
