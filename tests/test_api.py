import json
import re
import stat

from litestar.testing import TestClient

from intently import Intently
from intently.web.app import create_app
from tests.support import API_KEY, SAMPLE_CORPUS, START, sample_results, search_and_clicks

KEYED = [("POST", "rank"), ("GET", "search?q=a"), ("POST", "events"), ("GET", "searches/s")]
KEY = {"Authorization": f"Bearer {API_KEY}"}


def client_of(folder, **settings):
    return TestClient(create_app(Intently(folder, **settings)), base_url="http://127.0.0.1")


def test_rank_click_and_rank_again(client):
    results = sample_results("jaguar")
    request = {"query": "jaguar", "user": "ann", "results": results}
    reply = client.post("/v1/rank", json=request).json()
    assert [found["id"] for found in reply["results"]] == [result["id"] for result in results]
    assert set(reply["goals"][0]) == {"label", "keywords", "share", "query", "results"}

    last = results[-1]["id"]
    click = {"type": "click", "id": "e", "time": START, "search": reply["search"], "result": last}
    receipt = client.post("/v1/events", json=[click, click, {"type": "click"}]).json()
    rejection = {"index": 2, "error": "Object missing required field `id`"}
    assert receipt == {"accepted": 1, "duplicates": 1, "rejected": [rejection]}
    assert client.get(f"/v1/searches/{reply['search']}").json()["interactions"] == [click]

    again = client.post("/v1/rank", json=request | {"record": False, "group": False}).json()
    assert (again["results"][0]["id"], again["search"], again["goals"]) == (last, None, [])


def test_rank_returns_every_result_even_near_duplicates(client):
    urls = ["https://example.org/guide/", "http://www.example.org/guide?utm_source=x"] * 2
    reply = client.post("/v1/rank", json={"results": [{"url": url} for url in urls]}).json()
    assert [found["id"] for found in reply["results"]] == urls


def test_search_gives_text_groups_and_failures(intently, client):
    intently.index(SAMPLE_CORPUS)
    reply = client.get("/v1/search", params={"q": "jaguar", "user": "ann"}).json()
    titles = {result["id"]: result["title"] for result in sample_results("jaguar")}
    assert titles.items() <= {found["id"]: found["title"] for found in reply["results"]}.items()
    assert len(reply["goals"]) >= 2
    assert reply["failures"] == []
    assert intently.search_detail(reply["search"]).search.user == "ann"


def test_events_come_as_json_lines_or_as_one_object(client):
    search, click = search_and_clicks("s", "q", "ab", "b")
    lines = f"{json.dumps(search)}\r\n\r\nbroken\n".encode("utf-8-sig")
    receipt = client.post("/v1/events", content=lines).json()
    assert (receipt["accepted"], receipt["rejected"][0]["index"]) == (1, 1)
    assert client.post("/v1/events", content=json.dumps(click, indent=2)).json()["accepted"] == 1


def test_the_default_limits_allow_a_burst_from_a_back_end(client):
    events = [e for n in range(10_000) for e in search_and_clicks(f"s{n}", "q", "abcdefghij", "b")]
    assert client.post("/v1/events", json=events).json()["accepted"] == 20_000


def test_the_api_asks_for_the_key(client):
    for method, path in KEYED:
        for given in ("", "Bearer", "Bearer wrong", f"Basic {API_KEY}", API_KEY):
            reply = client.request(method, f"/v1/{path}", headers={"Authorization": given})
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert client.get("/healthz", headers={"Authorization": ""}).status_code == 200


def test_without_the_variable_a_private_key_is_made_and_kept(tmp_path, monkeypatch):
    monkeypatch.delenv("INTENTLY_API_KEY")
    client_of(tmp_path)
    key = (tmp_path / "api-key").read_text().strip()
    assert len(key) >= 32
    assert stat.S_IMODE((tmp_path / "api-key").stat().st_mode) == 0o600
    with client_of(tmp_path) as client:
        reply = client.get("/v1/search?q=a", headers={"Authorization": f"Bearer {key}"})
        assert reply.status_code == 200


def test_only_known_hosts_are_served(tmp_path):
    with client_of(tmp_path, allowed_hosts=["Search.Example.org"]) as client:
        for host in ("localhost:8000", "127.0.0.1", "[::1]:8000", "search.example.ORG:443"):
            assert client.get("/", headers={"Host": host}).status_code == 200
        for path in ("/", "/search?q=a", "/v1/search?q=a"):
            reply = client.get(path, headers=KEY | {"Host": "localhost.example.org"})
            assert reply.status_code == 400
            assert "`allowed_hosts`" in reply.json()["error"]


def test_limits_are_settable_and_named_when_passed(tmp_path):
    (tmp_path / "intently.toml").write_text("max_results = 2\nmax_request_bytes = 500")
    with client_of(tmp_path) as client:
        client.headers.update(KEY)
        assert client.post("/v1/rank", json={"results": [{"id": "a"}] * 2}).status_code == 200
        many = client.post("/v1/rank", json={"results": [{"id": "a"}] * 3})
        logged = client.post("/v1/events", json=search_and_clicks("s", "q", "abc", []))
        large = client.post("/v1/events", content=" " * 501)
    message = "`results` holds more than 2 (`max_results`)"
    assert (many.status_code, many.json()) == (400, {"error": message})
    assert logged.json()["rejected"] == [{"index": 0, "error": message}]
    assert large.status_code == 413
    assert "500 bytes (`max_request_bytes`)" in large.json()["error"]


def test_browsers_are_rate_limited_and_the_api_is_not(tmp_path):
    with client_of(tmp_path, browser_requests_per_minute=2) as client:
        # Five, so that three fall in one minute even if the minute turns.
        refused = [r for r in (client.get("/") for _ in range(5)) if r.status_code == 429]
        assert 0 < int(refused[0].headers["Retry-After"]) <= 60
        assert {client.get("/v1/search?q=a", headers=KEY).status_code for _ in range(5)} == {200}


def test_openapi_describes_every_route_and_body(client):
    reply = client.get("/openapi.json")
    document = reply.json()
    paths, schemas = document["paths"], document["components"]["schemas"]
    assert (document["openapi"], document["servers"]) == ("3.1.0", [{"url": "/"}])
    assert set(paths) == {
        "/healthz",
        "/v1/rank",
        "/v1/search",
        "/v1/completions",
        "/v1/events",
        "/v1/ubi",
        "/v1/searches/{id}",
        "/v1/profiles/{user}",
        "/v1/topics",
        "/v1/experiment",
        "/v1/survey",
        "/v1/dependency",
    }
    assert set(re.findall(r'"#/components/schemas/(\w+)"', reply.text)) == set(schemas)

    rank, events = paths["/v1/rank"]["post"], paths["/v1/events"]["post"]
    assert rank["security"] == [{"key": []}]
    assert "/RankRequest" in str(rank["requestBody"])
    assert "/RankReply" in str(rank["responses"]["200"])
    assert "/Click" in str(events["requestBody"])
    assert schemas["RankRequest"]["required"] == ["results"]
    assert set(schemas["Click"]["required"]) == {"type", "id", "search", "result"}
    assert schemas["Click"]["properties"]["time"]["type"] == ["integer", "string", "null"]
    answer = client.post("/v1/rank", json={"results": []}).json()
    assert set(schemas["RankReply"]["properties"]) == set(answer)
