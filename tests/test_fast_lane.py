"""The server's short cut for `POST /v1/rank`, and the work that it leaves until after the reply."""

import json

import pytest
from litestar.testing import TestClient

from intently import Intently
from intently.logs.native import parse_rank_request
from intently.web.app import create_app
from tests.support import API_KEY, exported, sample_results, serving

BODY = json.dumps({"query": "java", "results": sample_results("java")[:6], "record": False})


@pytest.fixture(scope="module")
def server_and_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "intently.toml").write_text("max_request_bytes = 5000\nmax_results = 6")
    with serving(folder) as server:
        yield server, folder


@pytest.mark.parametrize(
    ("status", "body", "headers"),
    [
        (200, BODY, {}),
        (200, BODY.ljust(5000), {}),
        (200, [BODY[:50].encode(), BODY[50:].encode()], {}),
        (401, BODY, {"Authorization": "Bearer wrong"}),
        (401, BODY, {"Authorization": ""}),
        (400, BODY, {"Host": "other.example"}),
        (413, BODY.ljust(5001), {}),
        (413, [BODY.encode(), b" " * 5000], {}),
        (400, BODY[:-1], {}),
        (400, "", {}),
        (400, json.dumps({"results": [{"id": key} for key in "abcdefg"]}), {}),
        (400, json.dumps({"results": [], "as_group": "Nothing"}), {}),
    ],
    ids=range(12),
)
def test_the_server_answers_as_the_framework_does(server_and_folder, status, body, headers):
    server, folder = server_and_folder
    request = {"content": body, "headers": {"Authorization": f"Bearer {API_KEY}"} | headers}
    served = server.api.post("/v1/rank", **request)
    with Intently(folder) as intently, TestClient(create_app(intently), "http://127.0.0.1") as app:
        framed = app.post("/v1/rank", **request)
    assert served.status_code == framed.status_code == status
    assert served.json() == framed.json()
    assert framed.headers.items() <= served.headers.items()


def test_a_search_that_was_never_tidied_exports_whole_and_is_a_duplicate(intently):
    results = sample_results("java")
    request = parse_rank_request({"query": "java", "user": "ann", "results": results})
    reply, _ = intently.installation.ranker.rank_first(request)
    [search] = exported(intently)
    assert (search["id"], search["results"]) == (reply.search, results)
    receipt = intently.record([search])
    assert (receipt.accepted, receipt.duplicates, receipt.rejected) == (0, 1, [])
    intently.rank(results, query="java")
    assert [event["results"] for event in exported(intently)] == [results, results]
    assert intently.record(exported(intently)).duplicates == 2
