"""User studies: who takes part, what they are asked, and what came of it. Days are in UTC."""

from typing import Literal, get_args

from msgspec import Struct

from intently.records.measures import Mean

Phase = Literal["before", "midway", "after"]
PHASES: tuple[Phase, ...] = get_args(Phase)
Standing = Literal["invited", "joined", "declined"]
Answers = dict[str, int | str]
DAYS_TO_ANSWER_AFTER = 14


class Study(Struct, frozen=True):
    name: str
    first: int
    last: int
    consent: str = ""  # the operator's own words, shown above the list of what is collected

    def days_of(self, phase: Phase) -> range:
        middle = (self.first + self.last) // 2
        starts = (self.first, middle, self.last, self.last + 1 + DAYS_TO_ANSWER_AFTER)
        return range(*starts[PHASES.index(phase) :][:2])


class Filled(Struct, frozen=True):
    time: int
    answers: Answers


class Participant(Struct, frozen=True):
    """Until they consent, and once they withdraw, it holds only their standing."""

    standing: Standing = "invited"
    pseudonym: str = ""
    joined: int = 0
    filled: dict[Phase, Filled] = {}
    profile_views: int = 0
    first_profile_view: int | None = None


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    """A scale from 1 to 7 if it has `ends`, a choice if it has `choices`, or else free text."""

    text: str
    ends: tuple[str, str] | None = None
    choices: dict[str, str] = {}
    skip: str = ""  # the label of a way not to answer


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    phases: list[Phase]
    questions: dict[str, Question]


class Use(Struct, frozen=True):
    """One person's, from the day they joined."""

    days: int
    active_days: int
    searches: int
    searches_per_day: float | None
    clicks: int
    thumbs_up: int
    thumbs_down: int
    rank_distance: float | None
    profile_views: int
    profile_edits: int


class PersonReport(Struct, frozen=True):
    pseudonym: str
    use: Use
    answers: dict[Phase, Answers]
    contradictions: list[str]


class Figure(Struct, frozen=True):
    """`note` says why there is no value."""

    name: str
    people: int
    value: float | None = None
    note: str = ""


class Comparison(Struct, frozen=True):
    name: str
    people: int
    difference: Mean | None = None
    note: str = ""


class StudyReport(Struct, frozen=True):
    name: str
    first: str
    last: str
    standings: dict[Standing, int]
    answered: dict[Phase, int]
    searches_by_day: dict[str, int]
    alphas: list[Figure]
    comparisons: list[Comparison]
    means: dict[Phase, list[Figure]]
    people: list[PersonReport]
