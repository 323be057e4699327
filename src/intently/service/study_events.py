"""A person's part in a study, for their download.

A download must import again, and the log has no event for this. A visit that follows no search can
hold text and teaches nothing, so each part is one of those, and its title says what it really is.
"""

from collections.abc import Iterator

from intently.evaluation.questionnaires import POINTS, questions
from intently.records.events import Visit
from intently.records.identity import digest
from intently.records.studies import Participant, Question


def study_events(user: str, study: str, own: Participant) -> Iterator[Visit]:
    def event(title: str, time: int | None, lines: list[str]) -> Visit:
        text = "\n".join(lines)
        return Visit(
            # By content, or a later download would conflict with an earlier one.
            id=f"study:{study}:{digest(repr((user, title, time, text)))}",
            time=time,
            user=user,
            untrusted=True,
            search=f"study:{study}",
            url="/study",
            title=f"Study {study}: {title} (not a page visit)",
            excerpt=text,
        )

    standing = [f"Standing: {own.standing}", f"Profile views: {own.profile_views}"]
    yield event("your participation", own.joined or None, standing)
    for phase, filled in own.filled.items():
        asked = questions(phase)
        lines = [_in_words(asked.get(key, Question(key)), a) for key, a in filled.answers.items()]
        yield event(f"your answers to the questionnaire `{phase}`", filled.time, lines)


def _in_words(question: Question, answer: int | str) -> str:
    if question.ends:
        low, high = question.ends
        return f"{question.text} {answer} ({POINTS[0]}: {low}, {POINTS[-1]}: {high})"
    return f"{question.text} {question.choices.get(str(answer), answer)}"
