"""Joins a study's answers with its participants' behaviour. No name and no query comes out."""

from collections import Counter
from typing import BinaryIO

from msgspec import structs

from intently.evaluation import study_figures
from intently.evaluation.questionnaires import questions
from intently.evaluation.study_use import contradictions, days_taken_part, use_of
from intently.interests.decay import DAY_MS
from intently.logs.writing import write_csv
from intently.records.days import date_of
from intently.records.studies import PHASES, PersonReport, StudyReport, Use
from intently.service.digesting import digest
from intently.service.installation import Installation, today
from intently.service.studies import named, standings
from intently.store import reading, studies


def study_report(home: Installation, name: str) -> StudyReport:
    with home.database.reading() as tx:
        study = named(tx, name)
    digest(home)
    people, by_day = [], Counter[int]()
    with home.database.reading() as tx:
        counts = standings(tx, name)
        for person, own in studies.people_in(tx, name).items():
            if own.standing != "joined":
                continue
            days = days_taken_part(study, own, today())
            facts = studies.search_facts(tx, person, days)
            edits = sum(
                edit.at // DAY_MS in days and edit.action != "log_in"
                for edit in reading.edits_of(tx, person)
            )
            by_day.update(search.day for search in facts)
            people.append(
                PersonReport(
                    own.pseudonym,
                    use_of(own, days, facts, edits),
                    {phase: filled.answers for phase, filled in own.filled.items()},
                    list(contradictions(own, days, facts)),
                )
            )
    people.sort(key=lambda one: one.pseudonym)  # they came in the order of their names
    return StudyReport(
        name,
        date_of(study.first),
        date_of(study.last),
        counts,
        {phase: sum(phase in one.answers for one in people) for phase in PHASES},
        {date_of(day): by_day[day] for day in range(study.first, min(study.last, today()) + 1)},
        [study_figures.alpha(people, phase) for phase in PHASES],
        study_figures.comparisons(people),
        {phase: study_figures.means(people, phase) for phase in PHASES},
        people,
    )


def write_people(stream: BinaryIO, report: StudyReport) -> None:
    """As CSV, with a row for each participant."""
    asked = [(phase, key) for phase in PHASES for key in questions(phase)]
    header = ["pseudonym", *Use.__struct_fields__, *map("_".join, asked), "contradictions"]
    rows = (
        [
            one.pseudonym,
            *structs.astuple(one.use),
            *(one.answers.get(phase, {}).get(key) for phase, key in asked),
            "; ".join(one.contradictions),
        ]
        for one in report.people
    )
    write_csv(stream, header, rows)
