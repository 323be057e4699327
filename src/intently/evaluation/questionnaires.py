"""The questionnaires, and reading a filled-in one."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec

from intently.errors import InputError
from intently.records.studies import Answers, Phase, Question, Section

POINTS = tuple("1234567")
SKIPPED = "skipped"
LONGEST_TEXT = 1000


class IncompleteError(InputError):
    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("some answers need another look; the rest are kept below")
        self.problems = problems


@cache
def sections(phase: Phase) -> list[Section]:
    text = (files("intently.evaluation") / "questionnaires.toml").read_bytes()
    every = msgspec.toml.decode(text, type=dict[str, list[Section]])["sections"]
    return [section for section in every if phase in section.phases]


def questions(phase: Phase) -> dict[str, Question]:
    return {key: one for section in sections(phase) for key, one in section.questions.items()}


def read_answers(phase: Phase, form: Mapping[str, str]) -> Answers:
    """Free text may be left empty."""
    answers, problems = Answers(), {}
    for key, question in questions(phase).items():
        given = form.get(key, "").replace("\r\n", "\n").strip()
        if question.ends and given in POINTS:
            answers[key] = int(given)
        elif given in question.choices:
            answers[key] = given
        elif question.ends or question.choices:
            if not (question.skip and given == SKIPPED):
                problems[key] = "Choose an answer."
        elif len(given) > LONGEST_TEXT:
            problems[key] = f"Shorten this to {LONGEST_TEXT:,} characters."
        elif given:
            answers[key] = given
    if problems:
        raise IncompleteError(problems)
    return answers
