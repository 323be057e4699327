"""What a replay reads besides the events."""

from sqlalchemy import bindparam, func, select

from intently.store import topic_setup
from intently.store.schema import directory, events
from intently.store.transaction import Transaction

_e = events.c
_COUNT = select(func.count()).where(_e.query_key.is_not(None))  # only searches have one
_LATEST = (
    select(_e.id, _e.time, _e.query_key)
    .where(_e.query_key.is_not(None))
    .order_by(_e.time.desc(), _e.id.desc())
    .limit(bindparam("most"))
)
_DIRECTORY = select(directory.c.address, directory.c.topic)


def search_count(tx: Transaction) -> int:
    return int(tx.value(_COUNT))


def last_searches(tx: Transaction, most: int) -> list[tuple[str, int, str]]:
    """The id, time and query key of each."""
    return tx.rows(_LATEST, most=most)


def copy_topics(source: Transaction, target: Transaction) -> None:
    if source.value(topic_setup.LAST_SETUP):
        topic_setup.save_setup(target, topic_setup.load_setup(source))
        topic_setup.replace_directory(
            target, (r for rows in source.pages(_DIRECTORY) for r in rows)
        )
