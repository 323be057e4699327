"""Relearning while the server runs."""

import time

from tests.support import START, run, search_and_clicks, serving


def crowd_clicking(result):
    return [
        event
        for n in range(30)
        for event in search_and_clicks(
            f"{result}{n}", "kettle", list("abc"), [result], START + n, user=f"{result}{n}"
        )
    ]


def test_the_server_relearns_and_swaps_models_without_dropping_a_request(tmp_path):
    (tmp_path / "intently.toml").write_text("learn_minutes = 0.005")
    request = {"query": "kettle", "results": [{"id": key} for key in "abc"], "record": False}
    with serving(tmp_path) as server:

        def first():
            reply = server.api.post("/v1/rank", json=request).raise_for_status()
            return reply.json()["results"][0]["id"]

        assert first() == "a"
        server.api.post("/v1/events", json=crowd_clicking("c")).raise_for_status()
        deadline = time.monotonic() + 90
        while first() != "c":
            assert time.monotonic() < deadline, "the server did not relearn"
            time.sleep(0.02)


def test_learn_if_needed_waits_for_new_events_or_topics(intently):
    def learns():
        done = run("learn", "--if-needed", "--data", intently.installation.folder, check=True)
        return done.stdout != "The models are up to date.\n"

    assert not learns()
    intently.set_topics(taxonomy={"Kitchen": "kettle"})
    intently.record(crowd_clicking("c"))
    assert learns()
    assert not learns()
    intently.record(crowd_clicking("b"))
    assert learns()
    intently.set_topics(taxonomy={"Garden": "roses"})
    assert learns()


def test_an_erasure_is_finished_whatever_scripts_lie_where_the_server_started(
    client, tmp_path, monkeypatch
):
    (tmp_path / "secrets.py").write_text("PASSWORD = 'a file of the operator'")
    monkeypatch.chdir(tmp_path)
    assert client.delete("/v1/profiles/ada").status_code == 200
