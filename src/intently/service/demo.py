"""The sample site: model-written pages, and a history of simulated searchers."""

from collections.abc import Iterator
from importlib.resources import as_file, files
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from intently.errors import InputError
from intently.evaluation.searchers import simulate_clicks
from intently.interests.decay import DAY_MS
from intently.records.events import Click, Edit, Event, Search
from intently.service.accounts import Accounts
from intently.service.installation import Installation, now_ms
from intently.service.intently import Intently
from intently.store import reading

MARKER = "sample-data"
QUERIES = (
    *("jaguar", "mercury", "java", "python", "apple", "bass"),
    *("crane", "mouse", "cell", "amazon", "virus", "bank"),
)
SEARCHES_A_QUERY, SAMPLE_DAYS = 80, 12
HISTORY_MS = 28 * DAY_MS


class SampleProfile(NamedTuple):
    title: str
    affinities: dict[str, float]
    meanings: dict[str, str]  # what they open for some of the queries


PROFILES = {
    "simulated-naturalist": SampleProfile(
        "A naturalist",
        {"Science": 0.85, "Recreation": 0.7},
        {"jaguar": "cat", "crane": "bird", "bass": "fish", "amazon": "river"},
    ),
    "simulated-programmer": SampleProfile(
        "A programmer",
        {"Computers": 0.85, "Business": 0.6},
        {"java": "language", "apple": "company", "virus": "malware", "mouse": "computer"},
    ),
}


def is_demo(home: Installation) -> bool:
    return (home.folder / MARKER).exists()


def prepare_demo(intently: Intently) -> None:
    """Safe to run again: what visitors did in the demo stays."""
    home = intently.installation
    with home.database.reading() as tx:
        has_history = not reading.is_empty(tx)
    if not is_demo(home):
        if has_history or len(home.engine):
            raise InputError(f"{home.folder} holds real data: give the demo a folder of its own")
        note = "The pages here are model-written and the search history is simulated.\n"
        (home.folder / MARKER).write_text(note)
    for name in ("corpus.jsonl", "images.jsonl"):
        with as_file(files("intently") / "sample" / name) as pages:
            intently.index(pages)
    if not has_history:
        accounts = Accounts(home)
        for user in PROFILES:
            accounts.change(accounts.vouched_for(user).name, is_welcomed=True)
        intently.record([*_history(home), *_sample_profiles(home)])
    intently.learn()


def _history(home: Installation) -> Iterator[Event]:
    rng, start = Random(0), now_ms() - HISTORY_MS
    for query in QUERIES:
        results = home.engine.search(query, home.settings.search_depth)
        fields = {result.id: result.fields or {} for result in results}
        meanings = {key: str(f["meaning"]) for key, f in fields.items() if f.get("word") == query}
        searches = simulate_clicks(list(fields), meanings, rng)
        for n, clicks in enumerate(islice(searches, SEARCHES_A_QUERY)):
            search, time = f"simulated-{query}-{n}", start + rng.randrange(HISTORY_MS - 3_600_000)
            user = f"simulated-{rng.randrange(300)}"
            yield Search(id=search, time=time, user=user, query=query, results=results)
            for k, result in enumerate(clicks, 1):
                yield Click(
                    id=f"{search}-{k}", time=time + k * 30_000, search=search, result=result
                )


def _sample_profiles(home: Installation) -> Iterator[Event]:
    """Each opens a result a day, for the last twelve days."""
    start = now_ms() - SAMPLE_DAYS * DAY_MS
    for user, profile in PROFILES.items():
        yield Edit(
            id=f"{user}-choice",
            time=start,
            user=user,
            action="set_affinities",
            affinities=profile.affinities,
        )
        for day, (query, meaning) in zip(range(SAMPLE_DAYS), cycle(profile.meanings.items())):
            results = home.engine.search(query, home.settings.search_depth)
            wanted = [r.id for r in results if r.fields == {"word": query, "meaning": meaning}]
            search, time = f"{user}-{day}", start + day * DAY_MS + 1000
            yield Search(id=search, time=time, user=user, query=query, results=results)
            opened = wanted[day // len(profile.meanings)]
            yield Click(id=f"{search}-1", time=time + 9000, search=search, result=opened)
