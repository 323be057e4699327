import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event

import pytest

from intently import Intently
from intently.errors import InputError, UnavailableError
from tests.support import exported, run, search_and_clicks, serving, write_lines


@contextmanager
def repeating(step):
    """Runs `step(n)` again and again, and gives the numbers that are done."""
    done, stop = [], Event()

    def repeat():
        for n in count():
            step(n)
            done.append(n)
            if stop.is_set():
                return

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            while not (done or running.done()):
                time.sleep(0.01)
            yield done
        finally:
            stop.set()
        running.result()


def test_a_backup_of_a_busy_server_holds_whole_requests_and_all_that_were_acknowledged(tmp_path):
    def send(n):
        events = search_and_clicks(f"s{n}", "cat", "abc", "abc", user="ann")
        assert server.api.post("/v1/events", json=events).json()["accepted"] == 4

    with serving(tmp_path / "data") as server, repeating(send) as sent:
        before = len(sent)
        assert run("backup", tmp_path / "copy", "--data", tmp_path / "data").returncode == 0
        assert len(sent) > before
    with Intently(tmp_path / "copy") as copy:
        ids = {event["id"] for event in exported(copy)}
    assert len(ids) >= 4 * before
    assert ids == {f"s{n}{end}" for n in range(len(ids) // 4) for end in ("", "-1", "-2", "-3")}


def test_the_index_is_copied_as_of_one_commit(intently, tmp_path):
    def index(n, into=intently):
        pages = [{"id": key, "title": f"v{n}", "text": "cat"} for key in ("a", "b", f"only {n}")]
        into.index(write_lines(tmp_path / "pages.jsonl", pages))

    with repeating(index) as done:
        for n in range(12):
            while len(done) <= n:
                time.sleep(0.001)
            intently.backup(tmp_path / f"copy{n}")
    for n in range(12):
        with Intently(tmp_path / f"copy{n}") as copy:
            engine = copy.installation.engine
            commits = len(engine) - 2
            assert engine.page("a").title == engine.page("b").title == f"v{commits - 1}"
            index(commits, copy)
            assert len(engine.search("cat", 1000)) == commits + 3


def test_a_backup_is_a_private_data_folder(indexed, tmp_path):
    (tmp_path / "data" / "intently.toml").write_text("search_depth = 7")
    (tmp_path / "data" / "api-key").write_text("key")
    indexed.backup(target := tmp_path / "backups" / "monday")
    assert not any(path.stat().st_mode & 0o077 for path in (target, *target.rglob("*")))
    assert (target / "api-key").read_text() == "key"
    with Intently(target) as copy:
        assert len(copy.search("jaguar").results) == 7


def test_a_backup_overwrites_nothing(intently, tmp_path):
    intently.backup(tmp_path / "copy")
    for name in ("copy", "data"):
        with pytest.raises(InputError, match="exists already"):
            intently.backup(tmp_path / name)


def test_a_failed_backup_leaves_nothing(indexed, tmp_path):
    next((tmp_path / "data" / "index").glob("*.store")).unlink()
    with pytest.raises(UnavailableError, match="lacks some of its files"):
        indexed.backup(tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
