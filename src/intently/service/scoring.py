"""Scores a table of ratings without importing it."""

from pathlib import Path

from intently.errors import InputError
from intently.interests.decay import DAY_MS
from intently.logs import rating_table
from intently.logs.files import FileError
from intently.logs.log_file import LogFile
from intently.records.events import person_key
from intently.records.imports import ImportOptions
from intently.records.replies import Problem
from intently.records.surveys import DependencyRow, Grouping, RatedSearch
from intently.satisfaction.summary import dependency_rows
from intently.service.installation import now_ms
from intently.text.queries import normalise


def score_file(
    path: Path, options: ImportOptions, by: Grouping
) -> tuple[list[DependencyRow], list[Problem]]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    surveys, problems = list[RatedSearch](), list[Problem]()
    try:
        for row in rating_table.rows(LogFile(path, options)):
            if row.error:
                problems.append(Problem(str(path), row.line, row.error))
                continue
            name, person = row.search or f"row {len(surveys) + 1}", person_key(row.user, None)
            day = (row.time or now_ms()) // DAY_MS
            surveys.append(RatedSearch(name, person, normalise(row.query), day, 0, row.ratings))
    except FileError as error:
        problems.append(Problem(str(path), error.line or None, str(error)))
    scored = dependency_rows(surveys, by)
    if by == "search":
        place = {rated.search: n for n, rated in enumerate(surveys)}
        scored.sort(key=lambda row: place[row.of])
    return scored, problems
