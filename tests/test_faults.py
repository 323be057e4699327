"""Damaged models and files, and folders from a newer version."""

import json
import sqlite3
from contextlib import closing

import pytest
from litestar.testing import TestClient

from intently import Intently, IntentlyError
from intently.service.learning import is_up_to_date
from intently.web.app import create_app
from tests.support import (
    API_KEY,
    SAMPLE_CORPUS,
    exported,
    free_port,
    run,
    sample_results,
    search_and_clicks,
)

RESULTS = [
    result | {"url": f"https://site{n}.example/"}
    for n, result in enumerate(sample_results("jaguar")[:6])
]
IDS = [result["id"] for result in RESULTS]
ASKED = {"query": "jaguar", "results": RESULTS}
BLOCK = {"action": "set_site", "site": "site1.example", "rule": "block"}


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "intently.db")) as database, database:
        cursor = database.execute(statement)
        assert cursor.rowcount, "it changed nothing"
        return cursor.fetchall()


def client_of(intently):
    client = TestClient(create_app(intently), "http://127.0.0.1")
    client.headers["Authorization"] = f"Bearer {API_KEY}"
    return client


def ids_in(reply):
    return [result["id"] for result in reply["results"]]


@pytest.fixture
def folder(tmp_path):
    """The crowd wants the last result, and ann has blocked the second."""
    with Intently(tmp_path) as intently:
        intently.index(SAMPLE_CORPUS)
        for n in range(12):
            intently.record(search_and_clicks(f"s{n}", "jaguar", RESULTS, IDS[-1:], user=f"u{n}"))
        intently.edit_profile("ann", BLOCK)
        intently.learn()
    return tmp_path


@pytest.mark.parametrize(
    "damage",
    [
        "body = x'00ff' WHERE key = 'site'",
        "body = substr(body, 1, 9)",
        "body = CAST(json_set(CAST(body AS TEXT), '$.tally.clicks', json('[1, 2]')) AS BLOB)"
        " WHERE CAST(body AS TEXT) LIKE '{\"tally\"%'",
    ],
    ids=["site", "all", "wrong numbers"],
)
def test_a_damaged_model_gives_the_engines_order_until_the_next_learn(folder, damage):
    sql(folder, f"UPDATE models SET {damage}")
    with Intently(folder) as intently, client_of(intently) as client:
        reply = client.post("/v1/rank", json=ASKED | {"user": "ann"}).json()
        assert ids_in(reply) == IDS[:1] + IDS[2:]
        assert "model is damaged" in reply["degraded"]
        assert reply["search"] in {event["id"] for event in exported(intently)}
        page = client.get("/search?q=jaguar").text
        assert "A model is damaged" in page and "data-intently-result=" in page
        assert client.get("/v1/search?q=jaguar").json()["results"]
        assert ("tally" in damage) == (client.get("/healthz").json() == {"status": "ok"})
        for path in ("profiles/ann", "completions?q=ja", "survey?search=s1"):
            assert client.get("/v1/" + path).status_code in (200, 503)

        intently.learn()
        reply = client.post("/v1/rank", json=ASKED).json()
        assert reply["degraded"] is None and ids_in(reply).index(IDS[-1]) < 5
        assert client.get("/healthz").json() == {"status": "ok"}


def test_damage_alone_is_a_reason_to_learn_again(folder):
    with Intently(folder) as intently:
        assert is_up_to_date(intently.installation)
    sql(folder, "UPDATE models SET body = x'00' WHERE key LIKE 'popular:%'")
    with Intently(folder) as intently:
        reply = intently.search("jaguer", record=False)
        assert reply.degraded == "Suggestions are unavailable."
        assert not is_up_to_date(intently.installation)
        intently.learn()
        assert intently.complete("jag")[0] == "jaguar"


def test_a_damaged_snapshot_is_made_again_from_the_log(tmp_path):
    with Intently(tmp_path) as intently:
        for n in range(60):
            intently.record(search_and_clicks(f"s{n}", "jaguar", RESULTS, IDS[-1:], user="ann"))
        intently.learn()
        before = intently.profile("ann", time="2024-01-01")
    [(body,)] = sql(tmp_path, "SELECT body FROM snapshots")
    damaged = body[:-1] + bytes([body[-1] ^ 1])
    sql(tmp_path, f"UPDATE snapshots SET body = x'{damaged.hex()}'")
    with Intently(tmp_path) as intently:
        assert intently.profile("ann", time="2024-01-01") == before
        intently.learn(full=True)  # the usual run visits only people with new events
    assert sql(tmp_path, "SELECT body FROM snapshots") != [(damaged,)]


def test_without_the_database_a_search_is_answered_and_an_event_is_refused(folder):
    with Intently(folder) as intently, client_of(intently) as client:
        intently.rank(RESULTS, user="ann")
        tables = ("events", "generations", "logins")
        for table in tables:
            sql(folder, f"ALTER TABLE {table} RENAME TO lost_{table}")
        reply = client.post("/v1/rank", json=ASKED | {"user": "ann"}).json()
        assert ids_in(reply) == IDS[:1] + IDS[2:]
        assert (reply["search"], reply["token"]) == (None, None)
        assert "database cannot be read" in reply["degraded"]
        for path in ("/search?q=jaguar", "/search?q=jaguar&s=s1"):
            page = client.get(path).text
            assert "database cannot be read" in page and "data-intently-result=" in page
        assert client.get("/").status_code == 200
        assert client.get("/profile").status_code == 503
        health = client.get("/healthz")
        assert (health.status_code, health.json()["status"]) == (200, "degraded")
        refused = client.post("/v1/events", json=search_and_clicks("new", "q", "a", "a"))
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")

        for table in tables:
            sql(folder, f"ALTER TABLE lost_{table} RENAME TO {table}")
        reply = client.post("/v1/rank", json=ASKED).json()
        assert reply["search"] and reply["degraded"] is None


@pytest.mark.parametrize("files", ["meta.json", "*.store", "*.idx", "*.term"])
def test_a_damaged_index_is_named_and_lists_are_still_ranked(folder, files):
    for file in (folder / "index").glob(files):
        content = file.read_bytes()
        kept = len(content) // 8
        file.write_bytes(b"\xff" * (len(content) - kept) + content[-kept:])
    with Intently(folder) as intently, client_of(intently) as client:
        reply = client.get("/v1/search?q=jaguar")
        assert reply.status_code == 503 and "delete `index/`" in reply.json()["error"]
        assert client.post("/v1/rank", json=ASKED).json()["degraded"] is None


def test_a_server_with_a_damaged_encoder_file_does_not_start_and_says_why(tmp_path):
    pytest.importorskip("onnxruntime")
    (tmp_path / "encoder").mkdir()
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / "encoder" / name).write_text(json.dumps("damaged"))
    (tmp_path / "intently.toml").write_text('encoder = "encoder"')
    done = run("serve", "--data", tmp_path, "--port", free_port())
    assert done.returncode == 1 and "is not a sentence encoder" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "change",
    ["UPDATE alembic_version SET version_num = '9999'", "UPDATE generations SET format = 9999"],
)
def test_a_folder_from_a_newer_version_is_refused_and_left_untouched(folder, change):
    def contents():
        return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}

    sql(folder, change)
    before = contents()
    for command in (["serve", "--port", free_port()], ["learn"]):
        done = run(*command, "--data", folder)
        assert done.returncode == 1 and "newer Intently" in done.stderr
        assert "Traceback" not in done.stderr
    assert contents() == before
    with pytest.raises(IntentlyError, match="newer Intently"):
        Intently(folder)
