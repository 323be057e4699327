"""Learned models, published all at once."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import msgspec
from sqlalchemy import bindparam, delete, func, insert, select, true, update

from intently.errors import DamagedError
from intently.records.models import MODEL_FORMAT
from intently.records.shares import CHECKPOINT_KEY, MEMBER_SHARE, QUERY_SHARE
from intently.store.schema import generations, models
from intently.store.transaction import AMONG, Row, Transaction

M = TypeVar("M")
LAST_CHARACTER = "\U0010ffff"
_g, _m = generations.c, models.c

CURRENT = select(func.coalesce(func.max(_g.number), 0)).where(
    _g.published == true(), _g.format == MODEL_FORMAT
)
_NEWEST_FORMAT = select(func.max(_g.format))
_BEGIN = (
    insert(generations)
    .values(format=MODEL_FORMAT, started=bindparam("now"), published=False)
    .returning(_g.number)
)
_IS_OPEN = select(_g.number).where(_g.number == bindparam("at"), _g.started == bindparam("since"))
_PUBLISH = update(generations).where(_g.number == bindparam("at")).values(published=True)
_DROP_GENERATIONS = delete(generations).where(_g.number < bindparam("at"))
_DROP_MODELS = delete(models).where(_m.generation < bindparam("at"))
_MODEL = select(_m.body).where(_m.generation == bindparam("at"), _m.key == bindparam("name"))
_ALL = select(_m.key, _m.body).where(_m.generation == bindparam("at"))
_IN_RANGE = _ALL.where(_m.key.between(bindparam("first"), bindparam("last"))).order_by(_m.key)
_DROP_SOME = (
    delete(models).where(_m.generation == bindparam("at"), _m.key.in_(AMONG)).returning(_m.key)
)


class Draft(NamedTuple):
    """A generation that is being written. Its start tells it from another database's."""

    number: int
    started: int


def current_generation(tx: Transaction) -> int:
    """0 before the first `learn`."""
    return int(tx.value(CURRENT))


def newest_format(tx: Transaction) -> int:
    return int(tx.value(_NEWEST_FORMAT) or 0)


def load(tx: Transaction, generation: int, key: str, kind: type[M]) -> M | None:
    body = tx.value(_MODEL, at=generation, name=key)
    return None if body is None else decode(body, kind)


def published(tx: Transaction) -> Iterator[Row]:
    """Each key and body, but for what only the next `learn` reads."""
    rows = chain.from_iterable(all_encoded(tx, current_generation(tx)))
    return (
        row for row in rows if not row[0].startswith((QUERY_SHARE, MEMBER_SHARE, CHECKPOINT_KEY))
    )


def decode(body: bytes, kind: type[M]) -> M:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, TypeError) as error:
        raise DamagedError from error


def starting(
    tx: Transaction, generation: int, prefix: str, kind: type[M]
) -> Iterator[tuple[str, M]]:
    """Sorted by key, each with the rest of its key."""
    for rows in tx.pages(_IN_RANGE, at=generation, first=prefix, last=prefix + LAST_CHARACTER):
        yield from ((key.removeprefix(prefix), decode(body, kind)) for key, body in rows)


def all_encoded(tx: Transaction, generation: int) -> Iterator[list[Row]]:
    return tx.pages(_ALL, at=generation)


def begin_generation(tx: Transaction, now: int) -> Draft:
    return Draft(int(tx.value(_BEGIN, now=now)), now)


def is_open(tx: Transaction, draft: Draft) -> bool:
    """Not once a later `learn` has published, perhaps to erase someone."""
    return bool(tx.value(_IS_OPEN, at=draft.number, since=draft.started))


def save_encoded(tx: Transaction, draft: Draft, rows: Sequence[Row]) -> None:
    if is_open(tx, draft):
        tx.insert(models, ("generation", "key", "body"), [(draft.number, *row) for row in rows])


def save(tx: Transaction, draft: Draft, named: Sequence[tuple[str, msgspec.Struct]]) -> None:
    save_encoded(tx, draft, [(key, msgspec.json.encode(model)) for key, model in named])


def replace(tx: Transaction, draft: Draft, named: Mapping[str, msgspec.Struct | None]) -> bool:
    """None removes a model. Returns whether the draft could still be changed."""
    # A worker that was given up for dead may come back after its work was redone and published.
    if not is_open(tx, draft) or current_generation(tx) == draft.number:
        return False
    tx.rows_among(_DROP_SOME, named, at=draft.number)
    save(tx, draft, [(key, model) for key, model in named.items() if model is not None])
    return True


def publish(tx: Transaction, generation: int) -> None:
    """If a later `learn` has already published, this generation is gone and nothing changes."""
    tx.run(_PUBLISH, at=generation)
    current = current_generation(tx)
    tx.run(_DROP_GENERATIONS, at=current)
    tx.run(_DROP_MODELS, at=current)
