import itertools
import multiprocessing
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx

from intently import Intently
from tests.support import exported, search_and_clicks, serving

OPEN_WHEN_TOLD = """
import sys
import alembic.command
from intently import Intently
print(flush=True)
sys.stdin.read()
Intently(sys.argv[1]).record({"type": "document", "id": sys.argv[2]})
"""


def test_kill_9_loses_and_doubles_nothing_that_was_acknowledged(tmp_path):
    acknowledged, sent, enough = [], [], threading.Event()

    def send_until_it_dies(server, name):
        with suppress(httpx.TransportError):
            for n in itertools.count():
                events = search_and_clicks(f"{name}{n}", "q", "ab", "b")
                sent.extend(events)
                assert server.api.post("/v1/events", json=events).json()["accepted"] == 2
                acknowledged.extend(event["id"] for event in events)
                ranked = server.api.post("/v1/rank", json={"results": [{"id": "a"}]})
                acknowledged.append(ranked.json()["search"])
                if len(acknowledged) > 200:
                    enough.set()

    with ThreadPoolExecutor() as pool, serving(tmp_path) as server:
        senders = [pool.submit(send_until_it_dies, server, name) for name in "xyz"]
        assert enough.wait(60)
        server.kill()
        for sender in senders:
            sender.result()
    with Intently(tmp_path) as intently:
        assert set(acknowledged) <= {event["id"] for event in exported(intently)}
        assert not intently.record(sent).rejected  # as a sender would, to be sure
        stored = [event["id"] for event in exported(intently)]
    assert len(stored) == len(set(stored))
    assert {event["id"] for event in sent} <= set(stored)


def test_several_processes_open_a_new_folder_at_once(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", OPEN_WHEN_TOLD, tmp_path / "new"]
    processes = [subprocess.Popen([*command, name], **pipes) for name in "abcd"]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait(60) for process in processes] == [0] * 4
    with Intently(tmp_path / "new") as intently:
        assert sorted(event["id"] for event in exported(intently)) == list("abcd")


def test_opening_waits_for_whoever_is_creating_the_database(tmp_path):
    path = tmp_path / "intently.db"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        threading.Timer(0.3, other.rollback).start()
        with Intently(tmp_path) as intently:
            assert exported(intently) == []


def test_threads_open_several_new_folders_at_once(tmp_path):
    def use(n):
        with Intently(tmp_path / str(n)) as intently:
            return intently.record({"type": "document", "id": "d"}).accepted

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(use, range(8))) == [1] * 8


def test_an_event_sent_by_many_writers_at_once_counts_once(intently):
    events = search_and_clicks("s", "q", [{"id": "a", "title": "Cat"}], "a" * 49)
    with Intently(intently.installation.folder) as other, ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(lambda writer: writer.record(events), [intently, other] * 4))
    assert sorted(receipt.accepted for receipt in receipts) == [0] * 7 + [50]
    assert exported(intently) == events


def test_a_forked_process_can_rank(intently, tmp_path):
    def rank_new_texts():
        with Intently(tmp_path / "child") as own:
            own.rank([{"id": "a", "title": "Forks and spoons of a child"}], query="forks")

    intently.rank([{"id": "a", "title": "Forks and knives of a parent"}], query="forks")
    child = multiprocessing.get_context("fork").Process(target=rank_new_texts)
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0
