"""What /track takes, and from whom."""

import json
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from intently import Intently
from tests.support import START
from tests.test_api_input import ANY_JSON

OWN = {"Origin": "http://127.0.0.1"}
CLICK = {"type": "click", "id": "1", "result": "a"}
VISIT = {"type": "visit", "id": "1", "url": "https://shop.example/final"}


@pytest.fixture
def intently(tmp_path):
    listed = ["HTTPS://Shop.Example:443/", "http://intranet:8080"]
    with Intently(tmp_path, tracker_origins=listed, allowed_hosts=["find.example"]) as opened:
        yield opened


@pytest.fixture
def search(intently):
    results = [{"id": "a", "url": "https://shop.example/a"}, {"id": "b"}]
    return intently.rank(results, query="cat", user="ann")


@pytest.fixture
def track(client, search):
    del client.headers["Authorization"]

    def post(*events, token=search.token, headers=OWN):
        body = json.dumps({"token": token, "events": events})
        return client.post("/track", content=body, headers=headers)

    return post


def stored(intently, search):
    return intently.search_detail(search.search).interactions


def test_a_token_speaks_only_for_its_own_search_and_searcher(intently, search, track):
    other = intently.rank([{"id": "a"}], user="bob")
    claims = {"user": "bob", "session": "s", "search": other.search, "untrusted": False}
    assert track(CLICK | claims | {"time": START, "id": other.search}).json()["accepted"] == 1
    [click] = stored(intently, search)
    assert (click.user, click.session, click.untrusted) == (None, None, True)
    assert click.time > START
    assert stored(intently, other) == []


def test_a_token_must_be_whole_and_fresh(search, track, monkeypatch):
    refused = [track(CLICK, token=token) for token in ("x" + search.token, "é.é.é", "")]
    tomorrow = time.time() + 86_402
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    for reply in (*refused, track(CLICK)):
        assert reply.status_code == 403
        assert "`token`" in reply.json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://shop.example"},
        {"Origin": "http://intranet:8080"},
        {"Origin": "https://find.example", "Host": "find.example"},
        {"Origin": "https://find.example", "Host": "Find.Example:443"},
        {"Origin": "https://find.example", "Sec-Fetch-Site": "same-origin"},
        {"Origin": "null", "Sec-Fetch-Site": "same-origin"},
    ],
    ids=str,
)
def test_listed_origins_may_report_and_so_may_our_own_behind_a_proxy(track, headers):
    reply = track(CLICK, headers=headers)
    assert (reply.json()["accepted"], reply.headers["Access-Control-Allow-Origin"]) == (1, "*")


def test_any_other_origin_is_told_about_the_setting(intently, search, track):
    others = ["http://shop.example", "https://shop.example.org", "http://intranet", "null"]
    for headers in [{}, *({"Origin": origin} for origin in [*others, "http://127.0.0.1:81"])]:
        reply = track(CLICK, headers=headers | {"Sec-Fetch-Site": "same-site"})
        assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (403, "*")
        assert "`tracker_origins`" in reply.json()["error"]
    assert stored(intently, search) == []


def test_a_report_with_global_privacy_control_is_dropped(intently, search, track):
    assert track(CLICK, headers=OWN | {"Sec-GPC": "1"}).json()["accepted"] == 0
    assert stored(intently, search) == []


def test_a_bad_report_is_explained_and_stores_nothing(intently, client, search, track):
    for events, named in [
        *(([{"type": kind, "id": "1"}], "`events`") for kind in ("document", "edit", "rating", [])),
        ([CLICK] * 21, "at most 20"),
        ([{"type": "click", "result": "a"}], "`id`"),
        ([CLICK, VISIT | {"excerpt": "x" * 301}], "`excerpt`"),
        ([VISIT | {"title": ["x" * 999]}], "`title`"),
        ([VISIT | {"url": "x" * 2049}], "`url`"),
    ]:
        reply = track(*events)
        assert reply.status_code == 400
        assert named in reply.json()["error"]
    assert "`token`" in client.post("/track", content="{}", headers=OWN).json()["error"]
    assert track(VISIT | {"title": "x" * 64_000}).status_code == 413
    assert stored(intently, search) == []


def test_a_search_takes_a_bounded_number_of_events(intently, search, track):
    replies = [track(*(CLICK | {"id": f"{n}-{m}"} for m in range(20))) for n in range(26)]
    assert "at most 500" in replies[-1].json()["error"]
    assert len(stored(intently, search)) == 500


def test_the_page_of_a_result_goes_by_the_results_name(intently, search, track):
    track(*(VISIT | {"id": key, "result": key} for key in "abc"))
    urls = [visit.url for visit in stored(intently, search)]
    assert urls == ["https://shop.example/a", "b", VISIT["url"]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["type", "id", "url", "result", "title", "user", "other"]), ANY_JSON)
def test_no_value_in_an_event_breaks_the_server(track, field, value):
    assert track(VISIT | {field: value}).status_code in (200, 400)
