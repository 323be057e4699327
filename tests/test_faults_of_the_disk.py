"""A full disk and a held write lock, met by real processes."""

import resource
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from intently import Intently
from tests.support import (
    SAMPLE_CORPUS,
    exported,
    run,
    sample_results,
    search_and_clicks,
    serving,
    write_lines,
)

RESULTS = sample_results("jaguar")[:6]
IDS = [result["id"] for result in RESULTS]
ASKED = {"query": "jaguar", "user": "ann", "results": RESULTS}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Ann always opens the last result, so a reply shows whether it was ranked."""
    folder = tmp_path_factory.mktemp("served")
    with Intently(folder) as intently:
        intently.index(SAMPLE_CORPUS)
        for n in range(5):
            intently.record(
                search_and_clicks(f"s{n}", "jaguar", RESULTS, IDS[-1:], now(), user="ann")
            )
    with serving(folder) as server:
        yield server, folder


def now():
    return int(time.time() - 60) * 1000


def stored_ids(folder):
    with Intently(folder) as intently:
        return [event["id"] for event in exported(intently)]


def files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_ranked_but_not_recorded(server):
    reply = server.api.post("/v1/rank", json=ASKED).json()
    assert (reply["search"], reply["token"]) == (None, None)
    assert reply["degraded"] == "This search could not be recorded."
    assert reply["results"][0]["id"] == IDS[-1] and reply["goals"]
    page = server.api.get("/search?q=jaguar").text
    assert "could not be recorded" in page and "data-intently-result=" in page
    assert server.api.get("/healthz").json()["status"] == "degraded"


def assert_recovered(server):
    reply = server.api.post("/v1/rank", json=ASKED).json()
    assert reply["search"] and reply["degraded"] is None
    assert server.api.get("/healthz").json() == {"status": "ok"}


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on another process")
def test_a_server_on_a_full_disk_acknowledges_only_what_it_stored_and_recovers(served):
    server, folder = served

    def limit(size):
        for worker in psutil.Process(server.process.pid).children(recursive=True):
            worker.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    before, acknowledged = stored_ids(folder), []
    limit(max(file.stat().st_size for file in folder.glob("intently.db*")) + 100_000)
    try:
        for n in range(2000):
            events = search_and_clicks(f"full{n}", "q", "ab", "b")
            if (reply := server.api.post("/v1/events", json=events)).status_code != 200:
                break
            acknowledged += [event["id"] for event in events]
        assert acknowledged and (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
        limit(0)
        assert_ranked_but_not_recorded(server)
    finally:
        limit(resource.RLIM_INFINITY)
    assert sorted(stored_ids(folder)) == sorted(before + acknowledged)
    assert server.api.post("/v1/events", json=events).json()["accepted"] == 2
    assert_recovered(server)


def test_searches_do_not_wait_for_a_long_write_by_another_process(served):
    server, folder = served

    def seconds_to_rank(_):
        start = time.monotonic()
        assert server.api.post("/v1/rank", json=ASKED).json()["results"]
        return time.monotonic() - start

    with closing(sqlite3.connect(folder / "intently.db")) as other, ThreadPoolExecutor(20) as pool:
        other.execute("BEGIN IMMEDIATE")
        waiting = [
            pool.submit(
                server.api.post, "/v1/events", json=search_and_clicks(f"w{n}", "q", "a", "")
            )
            for n in range(12)
        ]
        assert max(pool.map(seconds_to_rank, range(24))) < 5
        assert_ranked_but_not_recorded(server)
        assert not any(sender.done() for sender in waiting)
        other.rollback()
        assert [sender.result().json()["accepted"] for sender in waiting] == [1] * 12
    assert_recovered(server)


def test_a_search_outwaits_a_short_write_and_is_recorded_once(served):
    server, folder = served
    assert_recovered(server)
    before = stored_ids(folder)
    with closing(sqlite3.connect(folder / "intently.db")) as other, ThreadPoolExecutor() as pool:
        other.execute("BEGIN IMMEDIATE")
        asking = pool.submit(server.api.post, "/v1/rank", json=ASKED)
        time.sleep(0.2)
        other.rollback()
        search = asking.result().json()["search"]
    assert sorted(stored_ids(folder)) == sorted([*before, search])


def test_import_and_learn_stop_on_a_full_disk_and_finish_once_there_is_room(tmp_path):
    events = [
        event
        for n in range(3000)
        for event in search_and_clicks(f"s{n}", f"q{n % 100}", "abc", "c", user=f"u{n}")
    ]
    log, data = write_lines(tmp_path / "log.jsonl", events), tmp_path / "data"
    Intently(data).close()
    for command, size in ((["import", log], 700_000), (["learn"], 40_000)):
        done = run(*command, "--data", data, preexec_fn=files_of_at_most(size))
        assert done.returncode == 1 and done.stderr.startswith("Error: ")
        assert "Traceback" not in done.stderr
        if "import" in command:
            assert run(*command, "--data", data).returncode == 0
    with Intently(data) as intently:
        assert intently.rank([{"id": "a"}], query="q1", record=False).kind is None
        assert intently.learn().searches == 3000
        assert intently.rank([{"id": "a"}], query="q1", record=False).kind
    assert sorted(stored_ids(data)) == sorted(event["id"] for event in events)
