"""Results' texts. A search holds only their numbers, so a repeated text is stored once."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

import msgspec
from sqlalchemy import select

from intently.bounded_cache import BoundedCache
from intently.records.events import Result
from intently.store import counters
from intently.store.schema import texts
from intently.store.transaction import AMONG, Transaction

CACHED_TEXTS, LONGEST_CACHED = 20_000, 2000

_NUMBERS = select(texts.c.digest, texts.c.number).where(texts.c.digest.in_(AMONG))
_BODIES = select(texts.c.number, texts.c.body).where(texts.c.number.in_(AMONG))
decode_result = msgspec.msgpack.Decoder(Result).decode


class TextNumbers:
    def __init__(self) -> None:
        self._stored: BoundedCache[bytes, int] = BoundedCache(CACHED_TEXTS)
        self._sweeps = 0

    def in_memory(self, tx: Transaction) -> Mapping[bytes, int]:
        if (sweeps := counters.value(tx, "swept")) != self._sweeps:
            self._stored.clear()
            self._sweeps = sweeps
        return self._stored

    def find(self, tx: Transaction, bodies: Iterable[bytes]) -> dict[bytes, int]:
        """Those that are not stored yet are added."""
        number_of = self.in_memory(tx).get
        numbers = {body: number_of(body, 0) for body in bodies}
        unknown = {blake2b(b, digest_size=16).digest(): b for b, n in numbers.items() if not n}
        if unknown:
            rows = list(unknown.items())
            added = tx.insert(
                texts, ("digest", "body"), rows, if_absent=True, returning=("digest", "number")
            )
            found = {unknown.pop(digest): number for digest, number in added}
            found |= {
                unknown[digest]: number for digest, number in tx.rows_among(_NUMBERS, unknown)
            }
            numbers |= found
            short = {body: number for body, number in found.items() if len(body) <= LONGEST_CACHED}
            tx.after_commit.append(lambda: self._stored.keep_all(short))
        return numbers


def results_numbered(tx: Transaction, numbers: Sequence[int]) -> dict[int, Result]:
    return {number: decode_result(body) for number, body in tx.rows_among(_BODIES, numbers)}
