"""A simulated log over the sample pages."""

from collections.abc import Iterator
from datetime import date
from importlib.resources import files

import msgspec

from intently.errors import InputError
from intently.evaluation.simulation import Simulation
from intently.interests.decay import DAY_MS
from intently.records.days import day_of
from intently.records.events import SIMULATED, Document, Event

YEARS = range(1971, 9000)


def sample_pages(prefix: str = "", time: int = 0) -> list[Document]:
    lines = (files("intently") / "sample" / "corpus.jsonl").read_bytes().splitlines()
    return [
        Document(
            id=prefix + page["id"],
            time=time,
            title=page["title"],
            snippet=page["text"],
            fields=page["fields"],
        )
        for page in map(msgspec.json.decode, lines)
    ]


def simulated_log(searches: int, users: int, days: int, first: date, seed: int) -> Iterator[Event]:
    if first.year not in YEARS:
        raise InputError(f"--first must be in the years {YEARS[0]} to {YEARS[-1]}")
    start = day_of(first) * DAY_MS
    pages = sample_pages(SIMULATED, start)
    yield from pages
    yield from Simulation(pages, users, seed).events(searches, start, days * DAY_MS)
