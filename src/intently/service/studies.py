"""What an operator does with studies."""

import re
from collections.abc import Sequence
from datetime import date

from intently.errors import InputError, NotFoundError
from intently.records.days import day_of
from intently.records.events import person_key
from intently.records.studies import Standing, Study
from intently.service.installation import Installation
from intently.service.participation import is_dropping_off
from intently.store import accounts, counters, studies
from intently.store.transaction import Transaction

FEWEST_DAYS, MOST_DAYS, LONGEST_CONSENT = 3, 1000, 20_000
_STANDINGS: tuple[Standing, ...] = ("joined", "invited", "declined")


def named(tx: Transaction, name: str) -> Study:
    for study in studies.every(tx):
        if study.name == name:
            return study
    raise NotFoundError(f"there is no study named {name!r}")


def standings(tx: Transaction, name: str) -> dict[Standing, int]:
    found = [own.standing for own in studies.people_in(tx, name).values()]
    return {standing: found.count(standing) for standing in _STANDINGS}


def _invite(tx: Transaction, study: str, names: Sequence[str]) -> int:
    found = {name: accounts.named(tx, name) for name in names}
    if unknown := [repr(name) for name, account in found.items() if account is None]:
        raise NotFoundError(f"there is no account named {', '.join(unknown)}; no one was invited")
    return studies.invite(tx, study, [str(person_key(a.name, None)) for a in found.values() if a])


class Studies:
    def __init__(self, home: Installation) -> None:
        self._database = home.database

    def every(self) -> list[tuple[Study, dict[Standing, int]]]:
        with self._database.reading() as tx:
            return [(study, standings(tx, study.name)) for study in studies.every(tx)]

    def define(
        self, name: str, first: date, last: date, people: Sequence[str], consent: str = ""
    ) -> int:
        """Returns how many people were invited."""
        if not re.fullmatch(r"\w[\w.-]{0,59}", name):
            raise InputError("a study's name has up to 60 letters, digits and . _ -, and no spaces")
        if not FEWEST_DAYS <= (last - first).days + 1 <= MOST_DAYS:
            raise InputError(
                f"a study lasts {FEWEST_DAYS} to {MOST_DAYS:,} days, and {first} to {last} does not"
            )
        if len(consent) > LONGEST_CONSENT:
            raise InputError(f"a consent text has up to {LONGEST_CONSENT:,} characters")
        with self._database.writing() as tx:
            if not studies.add(tx, Study(name, day_of(first), day_of(last), consent.strip())):
                raise InputError(f"there is a study named {name!r} already")
            return _invite(tx, name, people)

    def invite(self, name: str, people: Sequence[str]) -> int:
        with self._database.writing() as tx:
            return _invite(tx, named(tx, name).name, people)

    def remove(self, name: str) -> None:
        with self._database.writing() as tx:
            studies.remove(tx, named(tx, name).name)
            counters.step(tx, "erased")  # the next `learn` clears the bytes

    def dropped_off(self, name: str) -> list[str]:
        """Account names alone: a figure beside one would give its pseudonym away."""
        with self._database.reading() as tx:
            study = named(tx, name)
            return [
                person.removeprefix("u:")
                for person, own in studies.people_in(tx, name).items()
                if is_dropping_off(tx, study, person, own)
            ]
