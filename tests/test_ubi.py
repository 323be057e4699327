import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently import Intently
from intently.behaviour.episodes import Episode
from intently.logs.ubi_export import to_ubi
from tests.foreign_logs import ANY_JSON, assert_read_safely, damaged, imported, of_type
from tests.support import (
    SHARED_DATA,
    START,
    exported,
    needs_shared_data,
    order_of,
    search_and_clicks,
)

QUERY = {
    "query_id": "q",
    "client_id": "browser",
    "user_query": "R/C boats: 1/10 scale",
    "timestamp": START,
    "query_response_hit_ids": ["a", "b", "c"],
}
LISTLESS = {key: value for key, value in QUERY.items() if key != "query_response_hit_ids"}
BULK = {"index": {"_index": "ubi_events", "_id": "1"}}


def event(action, result="b", ordinal=2, **more):
    return {
        "action_name": action,
        "query_id": "q",
        "client_id": "browser",
        "session_id": "visit",
        "user_id": "",
        "timestamp": "2023-11-14T22:13:21.000Z",
        "event_attributes": {"object": {"object_id": result}, "position": {"ordinal": ordinal}},
    } | more


def episode(intently):
    detail = intently.search_detail("q")
    return Episode.of(detail.search, detail.interactions)


@pytest.fixture
def load(intently, tmp_path):
    return lambda *records: imported(intently, tmp_path / "log.json", records)


def test_a_bulk_export_gives_a_search_and_its_click_each_at_its_own_time(intently, load):
    [file] = load(BULK, event("click"), BULK, QUERY).files
    assert (file.format, file.added, file.skipped) == ("ubi", 2, {"a bulk `index` line": 2})
    search, click = exported(intently)
    assert (search["query"], search["time"]) == (QUERY["user_query"], START)
    assert (click["result"], click["position"], click["time"]) == ("b", 2, START + 1000)
    assert search["session"] == click["session"] == "browser"
    assert "user" not in click
    assert load(QUERY, event("click")).files[0].repeated == 2


def test_older_spellings_and_dumps_of_an_index_are_read(intently, load):
    old = LISTLESS | {"query_response_object_ids": [7, 8]}
    load({"_index": "ubi_queries", "_source": old}, event("item_click", 8, {"index": 2}))
    assert (episode(intently).shown(), episode(intently).clicks()) == (["7", "8"], ["8"])
    assert of_type(intently, "click")[0]["position"] == 2


@pytest.mark.parametrize(
    "time",
    [
        str(START),
        START / 1000,
        START // 1000,
        "2023-11-14T23:13:20.000+0100",
        "2023-11-14 22:13:20",
    ],
)
def test_times_are_read_in_every_usual_spelling(intently, load, time):
    load(QUERY | {"timestamp": time})
    assert exported(intently)[0]["time"] == START


SAVED = {
    "by jq": lambda records: "\n".join(json.dumps(r, indent=2) for r in records),
    "on Windows": lambda records: "\ufeff\r\n" + "\r\n\r\n".join(map(json.dumps, records)),
    "by Data Prepper": lambda records: json.dumps({"events": records}),
    "from a search": lambda records: json.dumps(
        {"took": 3, "hits": {"hits": [{"_source": r} for r in records]}}, indent=2
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_files_as_tools_save_them_give_the_same_events(intently, load, tmp_path, how):
    records = [QUERY, event("click")]
    (path := tmp_path / "saved").write_bytes(SAVED[how](records).encode())
    [file] = intently.import_files(path).files
    assert (file.format, file.added, file.records) == ("ubi", 2, 2)
    assert load(*records).files[0].repeated == 2


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("query", [QUERY, LISTLESS])
def test_impressions_give_what_was_shown_once_and_in_order(intently, load, query, first):
    shown = [event("impression", key, n) for n, key in enumerate("abc", first)]
    again = shown[0] | {"timestamp": START + 5000}
    load(again, *shown[:0:-1], event("click", "c", first + 2), query)
    assert (episode(intently).shown(), episode(intently).clicks()) == (["a", "b", "c"], ["c"])


def test_a_query_reaches_the_user_whom_its_event_names(intently, load):
    load(QUERY, event("click", "c", 3, user_id="ann"))
    assert order_of(intently, QUERY["user_query"], "abc", user="ann")[0] == "c"
    assert order_of(intently, QUERY["user_query"], "abc", user="bob")[0] == "a"


def test_actions_become_conversions_pointers_and_ratings(intently, load):
    actions = ["addToCart", "purchase", "product_hover", "like", "brand_filter", "on_search"]
    summary = load(*map(event, actions), event("quote", message_type="CONVERSION"))
    assert summary.accepted == {"conversion": 3, "pointer": 1, "rating": 1}
    assert sum(summary.files[0].skipped.values()) == 2
    named = {e.get("action", "purchase") for e in of_type(intently, "conversion")}
    assert named == {"add_to_cart", "purchase", "quote"}


def test_a_click_without_a_query_id_gets_a_search_of_its_own(intently, load):
    load(event("click", query_id=None, user_query="boats"), event("impression", query_id=""))
    [search], [click] = of_type(intently, "search"), of_type(intently, "click")
    assert (search["query"], search["partial"], click["search"]) == ("boats", True, search["id"])
    assert of_type(intently, "shown") == []


def test_requests_for_facets_and_empty_responses_do_not_displace_the_list(intently, load):
    empty = QUERY | {"query_response_hit_ids": [], "query_response_id": "r"}
    summary = load(empty | {"query": '{"size":0,"aggs":{}}'}, empty | {"user_query": "bo"}, QUERY)
    assert (summary.rejected, summary.accepted) == (0, {"search": 2})
    assert episode(intently).shown() == ["a", "b", "c"]


def test_a_description_becomes_the_title_of_its_result(intently, load):
    load(event("click", event_attributes={"object": {"object_id": "b", "description": "Yacht"}}))
    assert of_type(intently, "document") == [
        {"type": "document", "id": "b", "time": 0, "title": "Yacht"}
    ]


@pytest.mark.parametrize(
    ("record", "field"),
    [
        (QUERY | {"timestamp": None}, "timestamp"),
        (event("click", timestamp="03/04/2026"), "timestamp"),
        (QUERY | {"user_query": "x" * 2001}, "user_query"),
        (QUERY | {"query_response_hit_ids": [""]}, "query_response_hit_ids"),
        (event("click", ["a"]), "object_id"),
        (event("", user_query="boats"), "action_name"),
    ],
)
def test_a_bad_record_is_rejected_by_the_name_of_its_field(load, record, field):
    summary = load(record, event("click"))
    assert summary.accepted == {"click": 1}
    assert field in summary.first_problems[0].error


def test_records_arrive_live_as_an_array_or_as_bulk_lines(client, intently):
    untimed = QUERY | {"timestamp": None}
    receipt = client.post("/v1/ubi", json=[untimed]).json()
    assert receipt == {"accepted": 1, "duplicates": 0, "rejected": []}
    records = [BULK, untimed, BULK, event("click"), BULK, event("click", timestamp="soon")]
    receipt = client.post("/v1/ubi", content="\n".join(map(json.dumps, records))).json()
    assert (receipt["accepted"], receipt["duplicates"]) == (1, 1)
    assert [rejection["index"] for rejection in receipt["rejected"]] == [5]
    assert episode(intently).clicks() == ["b"]


def test_a_batch_under_events_arrives_live(client):
    assert client.post("/v1/ubi", json={"events": [QUERY, event("click")]}).json()["accepted"] == 2


def test_the_live_route_needs_the_key(client, intently):
    del client.headers["Authorization"]
    assert client.post("/v1/ubi", json=[QUERY]).status_code == 401
    assert exported(intently) == []


def test_an_export_imports_back_with_its_people_and_times(intently, tmp_path):
    act = {"search": "s", "result": "b"}
    acts = [
        {"type": "conversion", "action": "download"},
        {"type": "conversion", "action": "like"},
        {"type": "dwell", "seconds": 4.5},
        {"type": "rating", "value": -1},
        {"type": "bookmark", "value": 0},
        {"type": "pointer", "action": "select"},
    ]
    intently.record(
        search_and_clicks("s", "boats", "abc", "b", user="ann", session="v", context="shop")
        + search_and_clicks("t", "ships", "xy", "yx", START + 7, session="w")
        + [act | own | {"id": f"e{n}", "time": START + 9001 + n} for n, own in enumerate(acts)]
    )
    records = list(to_ubi(intently.export()))
    clicks = [r for r in records if r.get("action_name") == "click"]
    assert [click["event_attributes"]["position"]["ordinal"] for click in clicks] == [2, 2, 1]
    assert records[0]["timestamp"] == "2023-11-14T22:13:20.000Z"
    with Intently(tmp_path / "other") as other:
        assert imported(other, tmp_path / "ubi.jsonl", records).rejected == 0
        before, after = (
            [e if e["type"] == "search" else e | {"id": 0, "position": 0} for e in exported(each)]
            for each in (intently, other)
        )
    assert after == before


def test_exported_ids_fit_the_schema_and_still_join(intently):
    intently.record(search_and_clicks("s" * 300, "q", ["r" * 300], ["r" * 300], user="u" * 300))
    query, click = to_ubi(intently.export())
    assert query["query_id"] == click["query_id"]
    assert query["query_response_hit_ids"] == [click["event_attributes"]["object"]["object_id"]]
    lengths = map(len, (query["query_id"], query["user_id"], *query["query_response_hit_ids"]))
    assert list(lengths) == [100, 100, 256]


SAMPLES = [
    QUERY | {"query_attributes": {"user_id": "ann", "intently_context": "shop"}},
    event("click", query_id=None, user_query="boats"),
    event("impression"),
    event("purchase", event_attributes={"object": {"object_id": 1, "title": "t", "url": "u"}}),
    event("dwell", event_attributes={"object": {"object_id": 1}, "dwell_time": 3}),
]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(SAMPLES).flatmap(damaged) | ANY_JSON, min_size=15, max_size=30))
def test_any_json_is_stored_soundly_or_accounted_for(records):
    assert_read_safely([BULK, *records], "ubi")


@needs_shared_data
def test_every_record_of_the_public_sample_is_accounted_for(intently):
    summary = intently.import_files(SHARED_DATA / "logs" / "sample.ubi.ndjson.gz")
    assert (summary.files[0].format, summary.files[0].records) == ("ubi", 7842)
    assert (summary.accepted["click"], summary.accepted["shown"]) == (298, 1999)
    # Three queries reuse the `query_id` of another that has other results.
    assert (summary.rejected, summary.files[0].skipped["its `query_id` names another list"]) == (
        0,
        3,
    )
