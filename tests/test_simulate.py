import json
from collections import Counter

import pytest

from tests.support import run


def simulated(*options):
    done = run("simulate", "--searches", 1500, "--users", 40, "--days", 10, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def log():
    return simulated("--seed", 3)


@pytest.fixture(scope="module")
def events(log):
    return list(map(json.loads, log.splitlines()))


def test_a_seed_gives_the_same_bytes_and_another_seed_does_not(log, intently, tmp_path):
    file = tmp_path / "log.jsonl"
    simulated("--seed", 3, "--output", file, "--data", intently.installation.folder)
    assert file.read_text("utf-8") == log != simulated("--seed", 4)
    assert list(intently.export()) == []


def test_every_event_is_valid_and_marked_as_simulated(log, events, intently):
    assert intently.record(log).accepted == len(events)
    names = [event[key] for event in events for key in ("id", "user", "result") if key in event]
    assert all(name.startswith("simulated-") for name in names)
    kinds = Counter(event["type"] for event in events)
    assert kinds["search"] == 1500
    assert set(kinds) == {"document", "search", "click", "dwell", "rating", "survey"}


def test_queries_have_a_long_tail_and_higher_places_get_more_clicks(events):
    searches = {event["id"]: event for event in events if event["type"] == "search"}
    queries = Counter(search["query"] for search in searches.values())
    assert max(queries.values()) > 50
    assert list(queries.values()).count(1) > 400
    places = Counter(
        searches[event["search"]]["results"].index({"id": event["result"]}) // 5
        for event in events
        if event["type"] == "click"
    )
    assert places[0] > places[1] > places[2]


def test_it_will_not_overwrite_the_database(intently):
    folder = intently.installation.folder
    done = run("simulate", "--output", folder / "intently.db", "--data", folder)
    assert (done.returncode, "own files" in done.stderr) == (1, True)
