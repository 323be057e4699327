"""Awkward and bad requests, sent to a real server."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently import Intently
from tests.support import SAMPLE_CORPUS, search_and_clicks, serving

HUGE = "1" + "0" * 30


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with Intently(folder) as intently:
        intently.index(SAMPLE_CORPUS)
    with (folder / "errors").open("w") as errors, serving(folder, stderr=errors) as running:
        yield running
    assert all('"level": "info"' in line for line in (folder / "errors").read_text().splitlines())


def short(value):
    return ascii(value)[:50]


def result_with(field):
    return '{"results": [{"id": "a", ' + field + "}]}"


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("", "truncated"),
        ("[]", "Expected `object`"),
        ("{}", "`results`"),
        ('{"results": [], }', "byte"),
        ('{"results": ["a"]}', "$.results[0]"),
        ('{"results": [{"title": "a"}]}', "needs an `id` or a `url` - at `$.results[0]`"),
        ('{"results": [], "qurey": "a"}', "`qurey`"),
        ('{"results": [], "user": ""}', "$.user"),
        ('{"results": [], "group": "no"}', "$.group"),
        ('{"results": [], "query": "%s"}' % ("a" * 2001), "$.query"),
        ('{"results": [], "time": "yesterday"}', "`time`"),
        ('{"results": [], "time": 1700000000}', "looks like seconds"),
        ('{"results": [], "time": 1e300}', "$.time"),
        (result_with('"fields": {"n": ' + HUGE + "}"), "$.results[0].fields"),
        (result_with('"fields": {"n": [-' + HUGE + "]}"), "$.results[0].fields"),
        (result_with('"fields": {"n": 1e999}'), "$.results[0].fields"),
        (result_with('"title": ' + "1" * 5000), "$.results[0].title"),
        (result_with(r'"title": "\ud83d"'), "not valid Unicode - at `$.results[0].title`"),
        (result_with('"title": "Käse"').encode("latin-1"), "$.results[0].title"),
        (result_with('"x": ' + "[" * 100_000 + "]" * 100_000), "nested too deeply"),
    ],
    ids=short,
)
def test_a_bad_rank_request_is_explained(server, body, named):
    reply = server.api.post("/v1/rank", content=body)
    assert reply.status_code == 400
    assert named in reply.json()["error"]


@pytest.mark.parametrize(
    ("event", "named"),
    [
        (7, "Expected `object`"),
        ({"id": "x"}, "`type`"),
        ({"type": "clack", "id": "x"}, "$.type"),
        ({"type": "document", "id": ""}, "$.id"),
        ({"type": "document", "id": "x" * 2049}, "$.id"),
        ({"type": "document", "id": "x", "time": -1}, "$.time"),
        ({"type": "document", "id": "x", "titel": "a"}, "`titel`"),
        ({"type": "document", "id": "x", "fields": {"n": int(HUGE)}}, "$.fields"),
        ({"type": "search", "id": "x", "results": [], "order": ["a"]}, "`order`"),
        ({"type": "dwell", "id": "x", "search": "s", "result": "r", "seconds": -1}, "$.seconds"),
        ({"type": "survey", "id": "x", "search": "s", "ratings": {"F1": 11}}, "F1 (Response time)"),
    ],
    ids=short,
)
def test_a_bad_event_is_explained_and_spares_the_rest(server, event, named):
    receipt = server.api.post("/v1/events", json=[{"type": "document", "id": "d"}, event]).json()
    assert receipt["accepted"] + receipt["duplicates"] == 1
    [rejection] = receipt["rejected"]
    assert rejection["index"] == 1
    assert named in rejection["error"]


@pytest.mark.parametrize(
    ("path", "body", "status", "named"),
    [
        ("/v1/events", "", 400, "JSON array of events, or JSON Lines"),
        ("/v1/events", "[{}, ]", 400, "byte"),
        ("/v1/events", r'[{}, {"id": "\ud83d"}]', 400, "$[1].id"),
        ("/v1/events", "[" * 100_000, 400, "not a JSON array"),
        ("/v1/rank", None, 405, "Not Allowed"),
        ("/v1/search", None, 400, "'q'"),
        ("/v1/search?q=", None, 400, "`q`"),
        ("/v1/search?q=%20", None, 400, "query is empty"),
        ("/v1/search?q=" + "a" * 2001, None, 400, "`q`"),
        ("/v1/search?q=a&record=maybe", None, 400, "`record`"),
        ("/v1/searches/absent", None, 404, "'absent'"),
        ("/v1/searches/%ff", None, 404, "no search"),
        ("/search?q=" + "a" * 2001, None, 400, "$.q"),
        ("/page", None, 400, "'id'"),
        ("/page?id=%00", None, 404, "not in the index"),
        ("/static/%00", None, 404, "no such file"),
        ("/static/" + "a" * 5000, None, 404, "no such file"),
        ("/static/site.css/x", None, 404, "Not Found"),
        ("/absent", None, 404, "Not Found"),
    ],
    ids=short,
)
def test_every_route_explains_a_bad_request(server, path, body, status, named):
    reply = server.api.request("GET" if body is None else "POST", path, content=body)
    assert reply.status_code == status
    assert named in reply.json()["error"]


@pytest.mark.parametrize("path", ["/search", "/v1/search"])
@pytest.mark.parametrize(
    "query", ["%00", "%ff", "%ed%a0%80", "%22", "-", "title:(a%20OR", "a" * 2000], ids=short
)
def test_any_typed_query_is_answered(server, path, query):
    cookie = {"Cookie": b"intently=\xff.a.b"}
    assert server.api.get(f"{path}?q={query}", headers=cookie).status_code == 200


@pytest.mark.parametrize(
    "name",
    [
        "a/b",
        "/a//b/",
        "a b+c",
        "100%25",
        "a?b#c",
        "水星🐆",
        "a\0b",
        "a\nb",
        "../x",
        "x/searches/y",
        "7",
    ],
    ids=short,
)
def test_a_search_is_found_by_any_id(server, name):
    search, click = search_and_clicks(name, "q", "ab", "b")
    server.api.post("/v1/events", json=[search, click])
    reply = server.api.get("/v1/searches/" + quote(name, safe=""))
    assert (reply.json()["search"], reply.json()["interactions"]) == (search, [click])


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@given(st.sampled_from(["query", "user", "session", "context", "time", "results"]), ANY_JSON)
def test_no_value_in_a_request_breaks_the_server(server, field, value):
    request = {"results": [{"id": "a"}], field: value}
    assert server.api.post("/v1/rank", json=request).status_code in (200, 400)
    event = {"type": "search", "id": repr(request)[:2000], **request}
    assert server.api.post("/v1/events", json=[event]).status_code == 200


@given(st.sampled_from(["id", "url", "title", "snippet", "fields"]), ANY_JSON)
def test_no_value_in_a_result_breaks_the_server(server, field, value):
    results = [{"id": str(n), "title": "Big cat", field: value} for n in range(8)]
    reply = server.api.post("/v1/rank", json={"query": "cat", "results": results})
    assert reply.status_code in (200, 400)
