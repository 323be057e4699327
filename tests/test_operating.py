"""Workers, stopping, metrics and the log, on real servers."""

import json
import os
import re
import signal
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from litestar import get
from litestar.testing import TestClient
from prometheus_client.parser import text_string_to_metric_families

from intently import Intently
from intently.service.journal import JsonLines
from intently.web.app import create_app
from intently.web.site import AnyRequest
from intently.web.watching import Watched
from tests.support import API_KEY, free_port, search_and_clicks, serving

RANK = {"query": "secret-query", "user": "secret-user", "results": [{"id": "secret-result"}]}


def eventually(look):
    deadline = time.monotonic() + 60
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return seen


@contextmanager
def logging_server(folder, settings, *options):
    def logged(event):
        lines = map(json.loads, server.log.read_text().splitlines())
        return [line for line in lines if line["event"] == event]

    (folder / "intently.toml").write_text(settings)
    with (folder / "log").open("w") as log, serving(folder, *options, stderr=log) as server:
        server.log, server.logged = folder / "log", logged
        yield server


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    down = f'[[sources]]\nkind = "solr"\nurl = "http://127.0.0.1:{free_port()}/solr/pages"'
    settings = f"log_requests = true\nlearn_minutes = 0.1\n{down}"
    with logging_server(tmp_path_factory.mktemp("pair"), settings, "--workers", 2) as server:
        eventually(lambda: len(server.logged("worker_start")) == 2)
        server.api.headers["Connection"] = "close"  # so that requests reach both
        yield server


def measured(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def test_metrics_sum_the_workers_and_outlast_one_that_dies_and_is_replaced(pair):
    def ranks(name="intently_requests_total", **labels):
        return measured(pair.api, name, route="/v1/rank", **labels)

    def answering():
        return {line["pid"] for line in pair.logged("request") if line["route"] == "/v1/rank"}

    before, sent = ranks(status="200"), 0
    while len(answering()) < 2:
        pair.api.post("/v1/rank", json=RANK).raise_for_status()
        sent += 1
        assert sent < 2000
    eventually(lambda: ranks(status="200") == before + sent)
    os.kill(min(answering()), signal.SIGKILL)
    eventually(lambda: len(pair.logged("worker_start")) == 3)
    assert eventually(lambda: pair.logged("worker_replaced"))[0]["status"] == -signal.SIGKILL
    assert {ranks(status="200") for _ in range(6)} == {before + sent}
    assert ranks("intently_request_seconds_bucket", le="+Inf") == ranks()


def test_neither_metrics_nor_the_log_hold_what_a_client_sent(pair):
    pair.api.post("/v1/rank", json=RANK)
    pair.api.post("/v1/rank", json={"results": "secret"})
    for path in ("/", "/v1/profiles/secret", "/v1/searches/secret", "/secret", "/search?q=secret"):
        pair.api.get(path)
    pair.api.request("SECRET", "/v1/rank")
    routes = {"/", "/v1/rank", "/v1/profiles/{user}", "/v1/searches/{id}", "other", "/search"}
    eventually(lambda: routes <= {line["route"] for line in pair.logged("request")})
    assert measured(pair.api, "intently_requests_total", route="/v1/searches/{id}", status="404")
    assert measured(pair.api, "intently_source_failures_total", source="Solr") == 1
    written = (pair.api.get("/metrics").text + pair.log.read_text()).lower()
    assert not any(word in written for word in ("secret", API_KEY, "127.0.0.1"))


def test_the_supervisor_alone_learns_on_schedule(pair):
    runs = eventually(lambda: pair.logged("learn"))
    assert {(run["pid"], run["status"]) for run in runs} == {(pair.process.pid, 0)}


def counts_folder(server):
    server.api.get("/healthz")
    pids = (line["pid"] for line in server.logged("worker_start"))
    for maps in (Path(f"/proc/{pid}/maps") for pid in pids):
        if found := maps.exists() and re.search(r"/\S+/intently-metrics-\w+", maps.read_text()):
            return Path(found[0])
    return None


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it looks in /proc")
def test_a_start_clears_the_counts_of_a_killed_server_but_not_of_a_running_one(pair, tmp_path):
    in_use = eventually(lambda: counts_folder(pair))
    with logging_server(tmp_path, "") as killed:
        left = eventually(lambda: counts_folder(killed))
        assert left.exists()
    with logging_server(tmp_path, ""):
        assert (left.exists(), in_use.exists()) == (False, True)


def test_metrics_need_the_key_and_follow_the_log(client, intently):
    assert client.get("/metrics", headers={"Authorization": ""}).status_code == 401
    intently.record(search_and_clicks("s", "kettle", ["a", "b"], ["b"]))
    assert measured(client, "intently_events") == measured(client, "intently_events_unlearned") == 2
    intently.learn()
    assert measured(client, "intently_events_unlearned") == 0
    assert 0 < measured(client, "intently_model_age_seconds") < 60


def test_a_sources_answers_are_counted_even_while_the_database_is_busy(indexed, client):
    with indexed.installation.database.writing():
        indexed.search("jaguar", record=False)
    indexed.installation.source_watch.write()
    assert measured(client, "intently_source_requests_total", source="Index") == 1


def test_a_crash_is_logged_with_its_place_but_not_its_message_or_path(intently, caplog):
    @get("/crash/{user:str}")
    async def crash(request: AnyRequest) -> None:
        raise KeyError(request.path_params["user"])

    app = create_app(intently)
    app.register(crash)
    client = TestClient(app, base_url="http://127.0.0.1")
    client.app = Watched(app, app.state["site"])
    assert client.get("/crash/secret").status_code == 500
    (line,) = [JsonLines().format(r) for r in caplog.records if r.levelname == "ERROR"]
    assert "secret" not in line
    logged = json.loads(line)
    assert (logged["route"], logged["status"], logged["error"]) == (
        "/crash/{user}",
        500,
        "KeyError",
    )
    assert logged["frames"][-1].endswith(" crash")


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_stopping_finishes_a_request_closes_the_database_and_leaves_no_process(
    tmp_path, send, number
):
    body = json.dumps(search_and_clicks("s", "kettle", ["a"], ["a"])).encode()

    def slowly():
        yield body[:10]
        time.sleep(0.3)
        send(server.process.pid, number)
        time.sleep(0.7)
        yield body[10:]

    def is_anyone_left():
        with suppress(ProcessLookupError):
            return os.killpg(server.process.pid, 0) is None

    with logging_server(tmp_path, "learn_minutes = 0.001") as server:
        with httpx.Client(trust_env=False) as idle:
            idle.get(f"{server.url}/healthz")
            assert server.api.post("/v1/events", content=slowly()).json()["accepted"] == 2
            assert server.process.wait(20) == 0
        eventually(lambda: not is_anyone_left())
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert {line["level"] for line in lines} == {"info"}
    events = [line["event"] for line in lines if line["event"] != "learn"]
    assert events == ["start", "worker_start", "worker_stop", "stop"]
    with Intently(tmp_path) as intently:
        assert len(list(intently.export())) == 2


def test_a_replacement_that_cannot_start_is_tried_again_while_the_others_answer(tmp_path):
    with logging_server(tmp_path, "", "--workers", 2) as server:
        first, _ = eventually(
            lambda: len(started := server.logged("worker_start")) == 2 and started
        )
        (tmp_path / "intently.toml").write_text("not toml")
        os.kill(first["pid"], signal.SIGKILL)
        eventually(lambda: len(server.logged("worker_replaced")) == 2)
        eventually(server.is_up)
        assert server.process.poll() is None
