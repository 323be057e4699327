"""Profiles saved part-way, so that a long history need not be read again."""

from typing import Any

import msgspec
import numpy as np
from sqlalchemy import bindparam, delete, select

from intently.interests.profile import Profile
from intently.store.schema import snapshots
from intently.store.transaction import Transaction

_IS_THEIRS = snapshots.c.person == bindparam("who")
_LOAD = select(snapshots.c.body).where(_IS_THEIRS, snapshots.c.basis == bindparam("wanted"))
_DROP = delete(snapshots).where(_IS_THEIRS)


class Snapshot(msgspec.Struct):
    profile: Profile
    seen: int = 0  # the place in the log of the last event in it
    documents_seen: int = 0
    events: int = 0


def _array_from(_: Any, data: bytes) -> Any:
    return np.frombuffer(data, "<f8").copy()


encode = msgspec.msgpack.Encoder(enc_hook=lambda array: array.astype("<f8").tobytes()).encode
_decode = msgspec.msgpack.Decoder(Snapshot, dec_hook=_array_from).decode


def load(tx: Transaction, person: str, basis: str) -> Snapshot | None:
    body = tx.value(_LOAD, who=person, wanted=basis)
    try:
        return _decode(body) if body else None
    except (msgspec.DecodeError, ValueError):  # the log can make it again
        return None


def save(tx: Transaction, person: str, basis: str, body: bytes) -> None:
    tx.run(_DROP, who=person)
    tx.insert(snapshots, ("person", "basis", "body"), [(person, basis, body)])
