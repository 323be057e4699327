"""Several hosts on one PostgreSQL, its faults, and the move to it."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pkgutil import iter_modules

import httpx
import psycopg
import pytest
from sqlalchemy import Select, TextClause, UpdateBase

from intently import Intently, store
from intently.errors import InputError, UnavailableError
from intently.service.accounts import Accounts
from intently.store import models, reading
from intently.store.postgres.dialect import DIALECT
from intently.store.secrets import secret
from tests.cluster import PASSWORD
from tests.support import START, exported, free_port, run, search_and_clicks, serving
from tests.visiting import Guest

IDS = list("abcdef")
VARIABLE = "INTENTLY_DATABASE_URL"


def test_two_servers_share_clicks_and_logins(postgres, tmp_path):
    request = {"query": "q", "user": "ann", "results": [{"id": key} for key in IDS]}
    with serving(tmp_path / "one") as one, serving(tmp_path / "two") as two:
        before = two.api.post("/v1/rank", json=request).json()
        click = {"type": "click", "id": "c", "search": before["search"], "result": "e"}
        assert one.api.post("/v1/events", json=[click]).json()["accepted"] == 1
        after = two.api.post("/v1/rank", json=request).json()
        assert [reply["results"][0]["id"] for reply in (before, after)] == ["a", "e"]

        with httpx.Client(base_url=one.url, trust_env=False) as browser:
            guest = Guest(browser)
            guest.register("bob")
            browser.base_url = two.url
            assert guest.name() == "bob"


def test_a_crash_of_postgres_loses_and_doubles_nothing_acknowledged(cluster, postgres, tmp_path):
    acknowledged, statuses, deadline = [], set(), time.monotonic() + 60

    def send(server, name):
        for n in itertools.takewhile(lambda _: len(acknowledged) < 400, itertools.count()):
            events = search_and_clicks(f"{name}{n}", "q", IDS, "b", user="ann")
            while (status := server.api.post("/v1/events", json=events).status_code) != 200:
                statuses.add(status)
                assert time.monotonic() < deadline
                time.sleep(0.05)
            acknowledged.extend(event["id"] for event in events)

    def wait_until(is_so):
        while not is_so() and time.monotonic() < deadline:
            time.sleep(0.005)

    with serving(tmp_path) as server, ThreadPoolExecutor() as pool:
        senders = [pool.submit(send, server, name) for name in "xyz"]
        wait_until(lambda: len(acknowledged) > 50)
        cluster.crash()
        wait_until(lambda: statuses)
        cluster.start()
        for sender in senders:
            sender.result()
    assert statuses == {503}
    with Intently(tmp_path) as intently:
        assert sorted(event["id"] for event in exported(intently)) == sorted(acknowledged)


def test_a_text_that_a_crash_took_is_stored_again(cluster, postgres, tmp_path):
    results = [{"id": "a", "title": "Known to the process, but never synced"}]
    with Intently(tmp_path) as intently:
        intently.rank(results)
        cluster.crash()
        cluster.start()
        intently.record(events := search_and_clicks("s", "q", results, ""))
        assert exported(intently)[0] == events[0]


def test_searches_are_answered_while_postgres_is_away(cluster, postgres, tmp_path):
    results = [{"id": key} for key in IDS]
    with Intently(tmp_path) as intently:
        intently.record(search_and_clicks("s", "q", IDS, "e", user="ann"))
        assert intently.rank(results, query="q", user="ann").results[0].id == "e"
        cluster.crash()
        try:
            reply = intently.rank(results, query="q", user="ann")
        finally:
            cluster.start()
        assert ([result.id for result in reply.results], reply.search) == (IDS, None)
        assert intently.rank(results, query="q", user="ann").results[0].id == "e"


def test_hosts_that_start_at_once_migrate_once(postgres, tmp_path):
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda name: run("user", "list", "--data", tmp_path / name), "abc"))
    assert [(one.returncode, one.stderr) for one in done] == [(0, "")] * 3


def test_an_installation_moves_whole_and_only_into_an_empty_database(
    cluster, tmp_path, monkeypatch
):
    results = [{"id": key, "title": f"Page {key}"} for key in IDS]
    with Intently(tmp_path) as old:
        for n, user in enumerate(["ann", "b\0b", "gone"]):
            old.record(search_and_clicks(f"s{n}", "q", results, "e", START + n, user=user))
        with old.installation.database.reading() as tx:
            last_place = reading.events_so_far(tx)
        old.forget("gone")
        Accounts(old.installation).add("ann", PASSWORD, admin=True)
        events, key = exported(old), secret(old.installation.database, "signing")
        ranked = old.rank(results, query="q", user="ann", record=False, time=START)

    monkeypatch.setenv(VARIABLE, cluster.new_database())
    assert "4 events and 1 account" in run("move-to-postgres", "--data", tmp_path).stdout
    again = run("move-to-postgres", "--data", tmp_path)
    assert again.returncode == 1 and "is not empty" in again.stderr
    with Intently(tmp_path / "another host") as new:
        assert exported(new) == events
        assert secret(new.installation.database, "signing") == key
        assert Accounts(new.installation).verify("ann", PASSWORD).is_admin
        assert new.rank(results, query="q", user="ann", record=False, time=START) == ranked
        assert new.record(search_and_clicks("s2", "q", results, "", user="gone")).accepted == 0
        assert new.record(search_and_clicks("s", "q", [{"id": "n", "title": "New"}], "")).accepted
        with new.installation.database.reading() as tx:
            assert reading.events_so_far(tx) == last_place + 1


def test_evaluating_leaves_the_shared_database_alone(postgres, tmp_path):
    with Intently(tmp_path) as intently:
        for n in range(60):
            at = START + n * 60_000
            intently.record(search_and_clicks(f"s{n}", "q", IDS, "e", at, user=f"user{n % 9}"))
        before = exported(intently)
        intently.evaluate()
        assert exported(intently) == before
        with intently.installation.database.reading() as tx:
            assert models.current_generation(tx) == 0


def test_postgres_accepts_every_statement_of_the_store(postgres, tmp_path):
    Intently(tmp_path).close()
    modules = [import_module(f"intently.store.{m.name}") for m in iter_modules(store.__path__)]
    statements = {
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Select | UpdateBase | TextClause)
    }
    assert len(statements) > 100
    with psycopg.connect(postgres) as connection:
        for n, statement in enumerate(statements):
            connection.execute(f"PREPARE s{n} AS {statement.compile(dialect=DIALECT)}")


def test_backup_points_to_pg_dump(postgres, tmp_path):
    with Intently(tmp_path) as intently, pytest.raises(InputError, match="pg_dump"):
        intently.backup(tmp_path / "copy")


def test_a_database_that_cannot_hold_every_script_is_refused(cluster, tmp_path, monkeypatch):
    options = "TEMPLATE template0 LOCALE_PROVIDER libc ENCODING LATIN1"
    monkeypatch.setenv(VARIABLE, cluster.new_database(options))
    with pytest.raises(InputError, match="must be in UTF8"):
        Intently(tmp_path)


@pytest.mark.parametrize("password", ["secret", "a@secret", "a/secret", "%secret"])
def test_no_error_holds_the_password(cluster, tmp_path, monkeypatch, password):
    for url in (cluster.url("postgres"), f"postgresql://ann:{PASSWORD}@127.0.0.1:{free_port()}/x"):
        monkeypatch.setenv(VARIABLE, url.replace(PASSWORD, password))
        with pytest.raises((InputError, UnavailableError)) as raised:
            Intently(tmp_path)
        assert "secret" not in f"{raised.value} {raised.value.__cause__}"
