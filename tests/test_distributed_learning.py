"""`learn` on several processes, and when processes are killed."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client
from sqlalchemy import func, select

from intently import Intently
from intently.errors import InputError, UnavailableError
from intently.service import learning, runners
from intently.service.process_pool import ProcessPool
from intently.store.schema import models
from intently.text.queries import query_key
from tests.learning_logs import joining_a_group, published, simulated
from tests.support import COMMAND, free_port, order_of, search_and_clicks

# As a user might write it, with no main guard. It takes a small log for a large one.
SCRIPT = """
import sys
from intently import Intently
from intently.service import learning
learning.LARGE_LOG, learning.NAMES_A_PARTITION = 0, 5
print("started")
Intently(sys.argv[1]).learn()
"""
IDS = list("abcdef")
COUNT = select(func.count()).select_from(models)


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """A folder that has yet to learn, and what one process learns from it."""
    folder = tmp_path_factory.mktemp("log")
    events = simulated(200, 6)
    with Intently(folder / "unlearned") as intently:
        intently.record([*events, *map(joining_a_group, {e.get("user") for e in events} - {None})])
    with Intently(shutil.copytree(folder / "unlearned", folder / "local")) as local:
        assert local.learn().queries_with_goals
        assert any(key.startswith("member:") for key in published(local))
        return folder / "unlearned", published(local)


@pytest.fixture
def copy(log, tmp_path):
    with Intently(shutil.copytree(log[0], tmp_path / "data")) as intently:
        yield intently


@pytest.fixture
def script(copy, tmp_path):
    (path := tmp_path / "script.py").write_text(SCRIPT)
    return [sys.executable, path, copy.installation.folder]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("dask")
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, *private, "--no-nanny", "--nthreads", 1]
    with ExitStack() as stack:
        stack.enter_context(started(*dask, "scheduler", "--port", port, *private, cwd=folder))
        workers = [stack.enter_context(started(*worker, "--name", n, cwd=folder)) for n in "ab"]
        client = stack.enter_context(Client(address, timeout=240, set_as_default=False))
        client.wait_for_workers(2, 240)
        yield address, client, dict(zip("ab", workers, strict=True))


def test_dask_learns_what_one_process_does(cluster, copy, log):
    copy.learn(scheduler=cluster[0])
    assert published(copy) == log[1]


def test_workers_that_see_other_data_publish_nothing(cluster, copy, log, tmp_path, monkeypatch):
    monkeypatch.setattr(copy.installation, "folder", shutil.copytree(log[0], tmp_path / "other"))
    with pytest.raises(UnavailableError, match="a worker does not see the data"):
        copy.learn(scheduler=cluster[0])
    assert published(copy) == {}


def test_dask_learns_the_same_when_a_worker_is_killed_midway(cluster, copy, log):
    address, client, workers = cluster

    def is_busy():
        return client.run_on_scheduler(
            lambda dask_scheduler: any(
                worker.processing
                for worker in dask_scheduler.workers.values()
                if worker.name == "a"
            )
        )

    wait_until(lambda: not is_busy())
    with started(
        *COMMAND, "learn", "--scheduler", address, "--data", copy.installation.folder
    ) as run:
        wait_until(is_busy)
        workers["a"].kill()
        assert published(copy) == {}
        assert run.wait(240) == 0
    assert published(copy) == log[1]


def test_a_scheduler_that_is_not_there_is_named(intently, monkeypatch):
    monkeypatch.setattr(runners, "DASK_SECONDS", 0.2)
    with pytest.raises(UnavailableError, match=r"no Dask scheduler answers at 127\.0\.0\.1"):
        intently.learn(scheduler=f"127.0.0.1:{free_port()}")
    with pytest.raises(InputError, match="empty"):
        intently.learn(scheduler="")


def test_a_killed_learn_leaves_the_old_models_and_no_worker_and_the_next_succeeds(copy, script):
    def rows():
        with copy.installation.database.reading() as tx:
            return tx.value(COUNT)

    with Intently(copy.installation.folder, anonymous_weight=1) as earlier:
        earlier.learn()
    old = published(copy)
    for user in "abcdefghij":
        copy.record(search_and_clicks(user, "new words", IDS, "e", user=user))
    with started(*script) as run:
        wait_until(lambda: rows() > len(old))
        workers = psutil.Process(run.pid).children()
    assert workers
    wait_until(lambda: all(map(has_ended, workers)))
    assert (published(copy), order_of(copy, "new words", IDS)) == (old, IDS)
    copy.learn()
    assert order_of(copy, "new words", IDS)[0] == "e"
    assert rows() == len(published(copy))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_learns_at_once_one_of_them_on_all_cores(copy, script, log):
    with started(*COMMAND, "learn", "--data", copy.installation.folder) as other:
        assert subprocess.check_output(script, text=True, timeout=240) == "started\n"
        assert other.wait(240) == 0
    assert published(copy) == log[1]


def test_all_cores_learn_what_one_process_does(copy, log, monkeypatch):
    monkeypatch.setattr(learning, "LARGE_LOG", 0)
    copy.learn()
    assert published(copy) == log[1]


@pytest.mark.parametrize("step", ["learn_queries", "train_ranker"])
def test_a_learn_that_is_overtaken_reports_the_later_one(intently, monkeypatch, step):
    intently.record(search_and_clicks("first", "q", IDS, "e", user="ann"))
    usual = getattr(learning, step)

    def after_another(*arguments):
        monkeypatch.setattr(learning, step, usual)
        intently.record(search_and_clicks("second", "q", IDS, "e", user="bob"))
        intently.learn()
        return usual(*arguments)

    monkeypatch.setattr(learning, step, after_another)
    assert intently.learn().searches == 2
    assert query_key("q") in published(intently)


def test_a_worker_that_fails_or_dies_is_an_error_and_no_hang():
    with ProcessPool(1) as pool:
        with pytest.raises(ValueError, match="invalid literal"):
            pool.submit(int, "x").result()
        for _ in range(2):
            with pytest.raises(UnavailableError, match="worker process was ended"):
                pool.submit(os._exit, 1).result()
