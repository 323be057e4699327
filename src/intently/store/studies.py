"""Studies, their participants, and the searches that those made."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import bindparam, delete, select, update

from intently.interests.decay import DAY_MS
from intently.records.dashboard import SearchFacts
from intently.records.studies import Participant, Study
from intently.store.schema import events, facts, participants, studies
from intently.store.transaction import Transaction

_s, _p, _e = studies.c, participants.c, events.c
_IS_WHO, _IS_IN = _p.person == bindparam("who"), _p.study == bindparam("wanted")
_ALL = select(studies).order_by(_s.first_day, _s.name)
_OF_PERSON = _ALL.add_columns(_p.body).where(_IS_WHO, _p.study == _s.name)
_OF_STUDY = select(_p.person, _p.body).where(_IS_IN).order_by(_p.person)
_SAVE = update(participants).where(_IS_WHO, _IS_IN).values(body=bindparam("packed"))
_DROP_PERSON, _DROP_PEOPLE = (delete(participants).where(which) for which in (_IS_WHO, _IS_IN))
_DROP = delete(studies).where(_s.name == bindparam("wanted"))
_SEARCHED = (
    _e.person == bindparam("who"),
    _e.type == "search",
    _e.time >= bindparam("since"),
    _e.time < bindparam("until"),
)
_TIMES = select(_e.time).where(*_SEARCHED)
_FACTS = select(*facts.c[SearchFacts._fields]).where(*_SEARCHED, facts.c.id == _e.id)
_pack, _unpack = msgspec.json.encode, msgspec.json.Decoder(Participant).decode


def every(tx: Transaction) -> list[Study]:
    return [Study(*row) for row in tx.rows(_ALL)]


def add(tx: Transaction, study: Study) -> bool:
    """False if the name is taken."""
    row = msgspec.structs.astuple(study)
    return bool(tx.insert(studies, tuple(_s.keys()), [row], if_absent=True, returning=("name",)))


def remove(tx: Transaction, study: str) -> None:
    tx.run(_DROP, wanted=study)
    tx.run(_DROP_PEOPLE, wanted=study)


def invite(tx: Transaction, study: str, people: Iterable[str]) -> int:
    """Returns how many are new. The others keep their standing."""
    rows = [(person, study, _pack(Participant())) for person in people]
    names = tuple(_p.keys())
    return len(tx.insert(participants, names, rows, if_absent=True, returning=("person",)))


def of_person(tx: Transaction, person: str) -> list[tuple[Study, Participant]]:
    return [(Study(*row[:-1]), _unpack(row[-1])) for row in tx.rows(_OF_PERSON, who=person)]


def people_in(tx: Transaction, study: str) -> dict[str, Participant]:
    return {person: _unpack(body) for person, body in tx.rows(_OF_STUDY, wanted=study)}


def save(tx: Transaction, study: str, person: str, participant: Participant) -> None:
    tx.run(_SAVE, who=person, wanted=study, packed=_pack(participant))


def drop_person(tx: Transaction, person: str) -> bool:
    """Returns whether they were in any."""
    return tx.run(_DROP_PERSON, who=person) > 0


def _within(days: range) -> dict[str, int]:
    return {"since": days.start * DAY_MS, "until": days.stop * DAY_MS}


def search_days(tx: Transaction, person: str, days: range) -> list[int]:
    """The day of each search, straight from the log."""
    return [time // DAY_MS for (time,) in tx.rows(_TIMES, who=person, **_within(days))]


def search_facts(tx: Transaction, person: str, days: range) -> list[SearchFacts]:
    return [SearchFacts(*row) for row in tx.rows(_FACTS, who=person, **_within(days))]
