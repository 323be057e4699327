"""Judgments as TREC qrels, and as CSV for Quepid."""

import re
from collections.abc import Iterable
from typing import BinaryIO
from urllib.parse import quote

from intently.logs.writing import write_csv, write_json_lines
from intently.records.exports import JudgedQuery

_SPLITS_A_LINE = re.compile(r"[\s\x00-\x1f]")


def write_qrels(qrels: BinaryIO, queries: BinaryIO, judged: Iterable[JudgedQuery]) -> None:
    for one in judged:
        write_json_lines(queries, [{"_id": one.id, "text": one.query}])
        # Two ids may be escaped alike, and a result may be listed only once.
        grades = {_without_spaces(result): grade for result, grade in one.grades.items()}
        qrels.writelines(f"{one.id} 0 {key} {grade}\n".encode() for key, grade in grades.items())


def _without_spaces(result: str) -> str:
    return _SPLITS_A_LINE.sub(lambda found: quote(found[0]), result)


def write_quepid(stream: BinaryIO, judged: Iterable[JudgedQuery]) -> None:
    rows = ((one.query, *graded) for one in judged for graded in one.grades.items())
    write_csv(stream, ("query", "docid", "rating"), rows)
