"""One person's part in studies: consenting, answering, withdrawing."""

from collections.abc import Iterator, Mapping
from secrets import token_hex
from typing import Literal

from msgspec import Struct, structs

from intently.errors import InputError, NotFoundError
from intently.evaluation.questionnaires import read_answers
from intently.evaluation.study_use import days_taken_part, has_dropped
from intently.records.events import Visit
from intently.records.studies import PHASES, Filled, Participant, Phase, Study
from intently.service.installation import Installation, now_ms, today
from intently.service.study_events import study_events
from intently.store import counters, studies
from intently.store.transaction import Transaction


class Part(Struct, frozen=True):
    study: Study
    own: Participant
    can_join: bool
    prompt: Literal["invitation", "reminder"] | Phase | None


def is_dropping_off(tx: Transaction, study: Study, person: str, own: Participant) -> bool:
    days = days_taken_part(study, own, today())
    is_taking_part = own.standing == "joined" and today() in days
    return is_taking_part and has_dropped(days, studies.search_days(tx, person, days))


class Participation:
    def __init__(self, home: Installation, person: str) -> None:
        self._database, self._person = home.database, person

    def parts(self) -> list[Part]:
        """For someone in no study, this is one look-up by key."""
        with self._database.reading() as tx:
            return [self._part(tx, *pair) for pair in studies.of_person(tx, self._person)]

    def _part(self, tx: Transaction, study: Study, own: Participant) -> Part:
        if own.standing != "joined":
            can_join = today() <= study.last
            is_asked = can_join and own.standing == "invited"
            return Part(study, own, can_join, "invitation" if is_asked else None)
        for phase in PHASES:
            if today() in study.days_of(phase) and phase not in own.filled:
                return Part(study, own, False, phase)
        is_reminded = is_dropping_off(tx, study, self._person, own)
        return Part(study, own, False, "reminder" if is_reminded else None)

    def _own(self, tx: Transaction, name: str) -> tuple[Study, Participant]:
        for study, own in studies.of_person(tx, self._person):
            if study.name == name:
                return study, own
        raise NotFoundError("you are not invited to that study")

    def consent(self, name: str) -> None:
        with self._database.writing() as tx:
            study, own = self._own(tx, name)
            if today() > study.last:
                raise InputError("that study is over")
            if own.standing != "joined":
                joined = Participant("joined", "p-" + token_hex(5), now_ms())
                studies.save(tx, name, self._person, joined)

    def decline(self, name: str) -> bool:
        """Withdraws, if they had consented. Then it returns True, and the next `learn` clears the bytes."""
        with self._database.writing() as tx:
            had_joined = self._own(tx, name)[1].standing == "joined"
            studies.save(tx, name, self._person, Participant("declined"))
            if had_joined:
                counters.step(tx, "erased")
        return had_joined

    def answer(self, name: str, phase: Phase, form: Mapping[str, str]) -> None:
        with self._database.writing() as tx:
            study, own = self._own(tx, name)
            days = study.days_of(phase)
            if own.standing != "joined":
                raise InputError("you are not taking part in that study")
            if phase in own.filled:
                raise InputError("you have answered that questionnaire already")
            if not days.start <= today() <= days.stop:  # a day's grace, for a form left open
                raise InputError("that questionnaire is not open today")
            filled = own.filled | {phase: Filled(now_ms(), read_answers(phase, form))}
            studies.save(tx, name, self._person, structs.replace(own, filled=filled))

    def note_profile_view(self) -> None:
        with self._database.reading() as tx:
            if not self._watched(tx):
                return
        with self._database.writing(synced=False) as tx:
            for study, own in self._watched(tx):
                seen = structs.replace(
                    own,
                    profile_views=own.profile_views + (today() <= study.last),
                    first_profile_view=own.first_profile_view or now_ms(),
                )
                studies.save(tx, study.name, self._person, seen)

    def _watched(self, tx: Transaction) -> list[tuple[Study, Participant]]:
        """A first view still matters while the last questionnaire is open."""
        return [
            (study, own)
            for study, own in studies.of_person(tx, self._person)
            if own.standing == "joined" and study.first <= today() <= study.days_of("after").stop
        ]

    def as_events(self, user: str) -> Iterator[Visit]:
        with self._database.reading() as tx:
            parts = studies.of_person(tx, self._person)
        for study, own in parts:
            yield from study_events(user, study.name, own)
