"""A simulated log over the sample pages."""

from collections.abc import Iterator
from datetime import date
from importlib.resources import files

import msgspec

from intently.errors import InputError
from intently.evaluation.simulation import Simulation
from intently.interests.decay import DAY_MS
from intently.records.events import SIMULATED, Document, Event

EPOCH, YEARS = date(1970, 1, 1), range(1971, 9000)


def simulated_log(searches: int, users: int, days: int, first: date, seed: int) -> Iterator[Event]:
    if first.year not in YEARS:
        raise InputError(f"--first must be in the years {YEARS[0]} to {YEARS[-1]}")
    start = (first - EPOCH).days * DAY_MS
    lines = (files("intently") / "sample" / "corpus.jsonl").read_bytes().splitlines()
    pages = [
        Document(
            id=SIMULATED + page["id"],
            time=start,
            title=page["title"],
            snippet=page["text"],
            fields=page["fields"],
        )
        for page in map(msgspec.json.decode, lines)
    ]
    yield from pages
    yield from Simulation(pages, users, seed).events(searches, start, days * DAY_MS)
