"""Learned models, published all at once."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

import msgspec
from sqlalchemy import bindparam, delete, func, insert, select, true, update

from intently.errors import DamagedError
from intently.records.models import MODEL_FORMAT
from intently.store.schema import generations, models
from intently.store.transaction import Row, Transaction

M = TypeVar("M")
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
_IS_OPEN = select(_g.number).where(_g.number == bindparam("at"))
_PUBLISH = update(generations).where(_g.number == bindparam("at")).values(published=True)
_DROP_GENERATIONS = delete(generations).where(_g.number < bindparam("at"))
_DROP_MODELS = delete(models).where(_m.generation < bindparam("at"))
_ALL = select(_m.key, _m.body).where(_m.generation == bindparam("at"))
_MODEL = select(_m.body).where(_m.generation == bindparam("at"), _m.key == bindparam("name"))


def current_generation(tx: Transaction) -> int:
    """0 before the first `learn`."""
    return int(tx.value(CURRENT))


def newest_format(tx: Transaction) -> int:
    return int(tx.value(_NEWEST_FORMAT) or 0)


def load(tx: Transaction, generation: int, key: str, kind: type[M]) -> M | None:
    body = tx.value(_MODEL, at=generation, name=key)
    return None if body is None else decode(body, kind)


def published(tx: Transaction) -> Iterator[Row]:
    """Each key and body."""
    return chain.from_iterable(tx.pages(_ALL, at=current_generation(tx)))


def decode(body: bytes, kind: type[M]) -> M:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, TypeError) as error:
        raise DamagedError from error


def begin_generation(tx: Transaction, now: int) -> int:
    return int(tx.value(_BEGIN, now=now))


def save(tx: Transaction, generation: int, named: Sequence[tuple[str, msgspec.Struct]]) -> None:
    if not tx.value(
        _IS_OPEN, at=generation
    ):  # a later `learn` has published, perhaps to erase someone
        return
    rows = [(generation, key, msgspec.json.encode(model)) for key, model in named]
    tx.insert(models, ("generation", "key", "body"), rows)


def publish(tx: Transaction, generation: int) -> None:
    """If a later `learn` has already published, this generation is gone and nothing changes."""
    tx.run(_PUBLISH, at=generation)
    current = current_generation(tx)
    tx.run(_DROP_GENERATIONS, at=current)
    tx.run(_DROP_MODELS, at=current)
