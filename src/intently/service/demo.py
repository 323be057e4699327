"""The sample site: model-written pages, and a history of simulated searchers."""

from collections.abc import Iterator
from importlib.resources import as_file, files
from itertools import cycle
from typing import NamedTuple

from intently.errors import InputError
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
SAMPLE_DAYS = 12
OPERATOR = "simulated-operator"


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
    if home.is_on_postgres:
        raise InputError("the demo keeps to a folder of its own: unset INTENTLY_DATABASE_URL")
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
        from intently.service.demo_history import live_a_month  # loads all that learns

        accounts = Accounts(home)
        for user in PROFILES:
            accounts.change(accounts.vouched_for(user).name, is_welcomed=True)
        accounts.change(accounts.vouched_for(OPERATOR).name, is_welcomed=True, is_admin=True)
        live_a_month(home)
        intently.record(_sample_profiles(home))
    intently.learn()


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
