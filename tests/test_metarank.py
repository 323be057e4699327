import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.foreign_logs import ANY_JSON, assert_read_safely, damaged, imported, of_type
from tests.support import SHARED_DATA, START, exported, needs_shared_data


def fields(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


ITEM = {
    "event": "item",
    "id": "e1",
    "timestamp": str(START),
    "item": "a",
    "fields": fields(title="Yacht", description="It floats.", tags=["sea", "toy"], price=9.5),
}
RANKING = {
    "event": "ranking",
    "id": "r",
    "timestamp": START,
    "user": "ann",
    "session": "v",
    "fields": fields(source="search", query="R/C boats: 1/10 scale"),
    "items": [
        {"id": "b", "fields": fields(title="Tug", stock=3)},
        {"id": "a", "fields": fields(relevancy=1.0)},
    ],
}
CLICK = {
    "event": "interaction",
    "id": "c",
    "timestamp": "2023-11-14T23:13:21+01:00",
    "ranking": "r",
    "user": "ann",
    "type": "click",
    "item": "a",
}
USER = {"event": "user", "id": "e2", "timestamp": START, "user": "ann", "fields": fields(age=33)}


@pytest.fixture
def load(intently, tmp_path):
    return lambda *records: imported(intently, tmp_path / "log.json", records)


def test_items_rankings_and_clicks_are_read_in_any_order(intently, load):
    [file] = load(CLICK, USER, RANKING, ITEM).files
    assert (file.format, file.added, sum(file.skipped.values())) == ("metarank", 3, 1)
    document, search, click = exported(intently)
    assert document == {
        "type": "document",
        "id": "a",
        "time": START,
        "title": "Yacht",
        "snippet": "It floats.",
        "fields": {"tags": ["sea", "toy"], "price": 9.5},
    }
    assert (search["query"], search["user"], search["session"]) == (
        "R/C boats: 1/10 scale",
        "ann",
        "v",
    )
    assert search["results"] == [{"id": "b", "title": "Tug", "fields": {"stock": 3}}, {"id": "a"}]
    assert (click["search"], click["result"], click["time"]) == ("r", "a", START + 1000)
    assert load(ITEM, RANKING, CLICK).files[0].repeated == 3


def test_a_json_array_is_read(intently, tmp_path):
    (path := tmp_path / "events.json").write_text(json.dumps([ITEM, RANKING, CLICK], indent=2))
    assert intently.import_files(path).accepted == {"document": 1, "search": 1, "click": 1}


def test_other_interactions_keep_their_meaning_and_impressions_are_not_counted_twice(load):
    kinds = ["purchase", "cart", "like", "favorite", "impression", "share"]
    summary = load(RANKING, *(CLICK | {"id": "r", "type": kind} for kind in kinds))
    assert summary.accepted == {"search": 1, "conversion": 2, "rating": 1, "bookmark": 1}
    assert list(summary.files[0].skipped.values()) == [1, 1]


def test_an_interaction_without_a_ranking_gets_a_search_of_its_own(intently, load):
    load(CLICK | {"ranking": None, "type": "purchase"})
    [search], [purchase] = of_type(intently, "search"), of_type(intently, "conversion")
    assert (search["user"], search["partial"], purchase["search"]) == ("ann", True, search["id"])


@pytest.mark.parametrize(
    ("record", "field"),
    [
        (CLICK | {"timestamp": None}, "`timestamp`"),
        (CLICK | {"item": ""}, "`item`"),
        (RANKING | {"items": [{}]}, "items[0]"),
        (RANKING | {"fields": fields(query="x" * 2001)}, "`query`"),
        (ITEM | {"fields": fields(size={"cm": 3})}, "fields[0].value"),
        (ITEM | {"event": "thing"}, "event"),
    ],
)
def test_a_bad_record_is_rejected_by_the_name_of_its_field(load, record, field):
    summary = load(record, ITEM)
    assert summary.accepted == {"document": 1}
    assert field in summary.first_problems[0].error


SAMPLES = [ITEM, RANKING, CLICK, CLICK | {"ranking": None, "type": "like"}]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(SAMPLES).flatmap(damaged) | ANY_JSON, min_size=15, max_size=30))
def test_any_json_is_stored_soundly_or_accounted_for(records):
    assert_read_safely([USER, *records], "metarank")


@needs_shared_data
def test_ranklens_imports_whole(intently):
    summary = intently.import_files(SHARED_DATA / "logs" / "ranklens.metarank.jsonl.gz")
    assert summary.accepted == {"document": 2512, "search": 7840, "click": 36309}
    assert next(iter(intently.export())).snippet
