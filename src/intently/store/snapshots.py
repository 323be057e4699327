"""Profiles saved part-way, so that a long history need not be read again."""

from typing import Any
from zlib import crc32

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


_encode = msgspec.msgpack.Encoder(enc_hook=lambda array: array.astype("<f8").tobytes()).encode
_decode = msgspec.msgpack.Decoder(Snapshot, dec_hook=_array_from).decode


def _checksum(packed: bytes) -> bytes:
    return crc32(packed).to_bytes(4)


def encode(snapshot: Snapshot) -> bytes:
    packed = _encode(snapshot)
    return _checksum(packed) + packed


def load(tx: Transaction, person: str, basis: str) -> Snapshot | None:
    body = tx.value(_LOAD, who=person, wanted=basis)
    # The log can make it again, if it is damaged or in an older form.
    if not isinstance(body, bytes) or body[:4] != _checksum(body[4:]):
        return None
    try:
        return _decode(body[4:])
    except (msgspec.DecodeError, ValueError):
        return None


def save(tx: Transaction, person: str, basis: str, body: bytes) -> None:
    tx.run(_DROP, who=person)
    tx.insert(snapshots, ("person", "basis", "body"), [(person, basis, body)])
