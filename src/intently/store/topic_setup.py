"""The operator's taxonomy, labelled pages and directory."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

import msgspec
from sqlalchemy import delete, func, select

from intently.records.addresses import addresses_above
from intently.records.profiles import TopicSetup
from intently.store.schema import directory, topic_setups
from intently.store.transaction import AMONG, Transaction

LAST_SETUP = select(func.coalesce(func.max(topic_setups.c.seq), 0))
_SETUP, _DROP_SETUP = select(topic_setups.c.body), delete(topic_setups)
_LISTED = select(directory.c.address, directory.c.topic).where(directory.c.address.in_(AMONG))
_DROP_DIRECTORY, _DIRECTORY_SIZE = delete(directory), select(func.count()).select_from(directory)


def load_setup(tx: Transaction) -> TopicSetup:
    body = tx.value(_SETUP)
    return msgspec.json.decode(body, type=TopicSetup) if body else TopicSetup()


def save_setup(tx: Transaction, setup: TopicSetup) -> None:
    tx.run(_DROP_SETUP)
    tx.insert(topic_setups, ("body",), [(msgspec.json.encode(setup),)])


def replace_directory(tx: Transaction, rows: Iterable[tuple[str, str]]) -> int:
    tx.run(_DROP_DIRECTORY)
    pending = iter(rows)
    while some := list(islice(pending, 5000)):
        tx.insert(directory, ("address", "topic"), some, if_absent=True)
    return int(tx.value(_DIRECTORY_SIZE))


def listed_topics(tx: Transaction, links: list[str]) -> Mapping[str, list[str]]:
    """For each link, the topics of the nearest address that is listed: the page, a folder, its site."""
    above = {link: addresses_above(link) for link in links}
    listed = defaultdict(list)
    for address, topic in sorted(
        tx.rows_among(_LISTED, (a for some in above.values() for a in some))
    ):
        listed[address].append(topic)
    return {link: next(filter(None, map(listed.get, some)), []) for link, some in above.items()}
