"""Keyed hashes of what was erased, so that a retry or a repeated import cannot bring it back."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

from sqlalchemy import delete, select

from intently.records.events import YEAR_10000_MS, Act, Interaction, Search
from intently.store import secrets
from intently.store.schema import tombstones
from intently.store.transaction import AMONG, Transaction

_KEY = "tombstones"
_t = tombstones.c
_FOUND = select(_t.digest, _t.time).where(_t.digest.in_(AMONG))
_DROP = delete(tombstones).where(_t.digest.in_(AMONG)).returning(_t.digest)


def _event(event_id: str) -> str:
    return "e:" + event_id  # people's keys begin with "u:" or "s:"


class Tombstones:
    def __init__(self, tx: Transaction, key: str) -> None:
        self._tx, self._keyed = tx, blake2b(key=key.encode(), digest_size=12)

    @classmethod
    def if_any(cls, tx: Transaction) -> "Tombstones | None":
        key = secrets.existing(tx, _KEY)
        return cls(tx, key) if key else None

    @classmethod
    def opened(cls, tx: Transaction) -> "Tombstones":
        return cls(tx, secrets.made(tx, _KEY))

    def bury(self, ids: Iterable[str], people: Mapping[str, int]) -> None:
        """`people` has the time up to which each one's events are unwanted."""
        before = self._times(people)
        later = {person: max(time, before.get(person, 0)) for person, time in people.items()}
        named = dict.fromkeys(map(_event, ids), YEAR_10000_MS) | later
        rows = sorted((self._digest(name), time) for name, time in named.items())
        self._tx.rows_among(_DROP, map(self._digest, before))
        self._tx.insert(tombstones, ("digest", "time"), rows, if_absent=True)

    def erased_among(self, acts: Sequence[Act]) -> set[str]:
        """The ids of those that must stay out. A search that is new to us takes its interactions along."""
        until = self._times({person for act in acts if (person := act.person)})
        theirs = {
            act.id: act
            for act in (acts if until else ())
            if act.time is not None and act.time <= until.get(act.person or "", -1)
        }
        self.bury((key for key, act in theirs.items() if isinstance(act, Search)), {})
        cited = {act.id: act.search if isinstance(act, Interaction) else act.id for act in acts}
        buried = self._times(map(_event, {*cited, *cited.values()}))
        return theirs.keys() | {
            key
            for key, search in cited.items()
            if _event(key) in buried or _event(search) in buried
        }

    def has_any(self, names: Iterable[str]) -> bool:
        """Whether one is the name of an erased user or session, or an erased event's id."""
        return bool(self._times(kind + name for name in names for kind in ("u:", "s:", "e:")))

    def _times(self, names: Iterable[str]) -> dict[str, int]:
        by_digest = {self._digest(name): name for name in names}
        return {by_digest[digest]: time for digest, time in self._tx.rows_among(_FOUND, by_digest)}

    def _digest(self, name: str) -> bytes:
        hashed = self._keyed.copy()
        hashed.update(name.encode(errors="replace"))
        return hashed.digest()
