"""Profiles saved part-way, so that a long history need not be read again."""

from typing import Any
from zlib import crc32

import msgspec
import numpy as np
from sqlalchemy import bindparam, delete, select

from intently.interests.profile import Profile
from intently.interests.sums import TERM_SLOTS
from intently.ranking.taste import Judgment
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
    judgments: dict[str, Judgment | None] = {}  # of the searches in `profile.judged`
    judged_under: int = 0  # the generation of models


def _packed(array: Any) -> bytes | tuple[bytes, bytes]:
    """A table of terms is mostly zeros."""
    if len(array) != TERM_SLOTS:
        return bytes(array.astype("<f8").tobytes())
    used = array != 0
    return np.packbits(used).tobytes(), array[used].astype("<f8").tobytes()


def _array_from(_: Any, data: bytes | list[bytes]) -> Any:
    if isinstance(data, bytes):
        return np.frombuffer(data, "<f8").copy()
    array, used = np.zeros(TERM_SLOTS), np.unpackbits(np.frombuffer(data[0], np.uint8))
    array[used.view(bool)] = np.frombuffer(data[1], "<f8")
    return array


_encode = msgspec.msgpack.Encoder(enc_hook=_packed).encode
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
