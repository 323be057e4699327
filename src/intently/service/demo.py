"""The sample site: model-written pages, and a history of simulated searchers."""

from collections.abc import Iterator
from importlib.resources import as_file, files
from itertools import islice
from random import Random

from intently.errors import InputError
from intently.evaluation.searchers import simulate_clicks
from intently.records.events import Click, Event, Search
from intently.service.installation import Installation, now_ms
from intently.service.intently import Intently
from intently.store import reading

MARKER = "sample-data"
QUERIES = (
    *("jaguar", "mercury", "java", "python", "apple", "bass"),
    *("crane", "mouse", "cell", "amazon", "virus", "bank"),
)
SEARCHES_A_QUERY = 80
HISTORY_MS = 28 * 86_400_000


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
    with as_file(files("intently") / "sample" / "corpus.jsonl") as corpus:
        intently.index(corpus)
    if not has_history:
        intently.record(_history(home))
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
