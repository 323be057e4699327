import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently import Intently
from intently.errors import NotFoundError
from tests.support import START, exported, order_of, sample_results, search_and_clicks

IDS = list("abcdef")
CLICK = {"type": "click", "id": "e1", "search": "s1", "result": "c"}
HISTORY = [
    {"type": "document", "id": "a", "time": START, "title": "Old"},
    {"type": "document", "id": "a", "time": START + 1, "title": "New"},
    {"type": "document", "id": "a", "time": START + 1, "title": "Newer"},
    *search_and_clicks("s1", "q", IDS, "ef", user="ann"),
    *search_and_clicks("s2", "Q ", IDS, "e", user="ann", session="phone"),
    *search_and_clicks("s5", "q", IDS, "e", START - 5000, session="phone"),
    *search_and_clicks("s3", "q", IDS, "d", session="tab"),
    *search_and_clicks("s4", "q", [{"id": key, "title": key} for key in IDS], "fd"),
    {"type": "shown", "id": "v", "time": START, "search": "s4", "results": ["f", "d", "a"]},
    {**CLICK, "id": "by-bob", "time": START, "user": "bob"},
    {**CLICK, "id": "by-tab", "time": START, "search": "s4", "session": "tab"},
    {**CLICK, "id": "orphan", "time": START, "search": "never", "user": "ann"},
]
PEOPLE = [{}, {"user": "ann"}, {"user": "bob"}, {"session": "tab"}, {"session": "phone"}]


def state_after(batches):
    with tempfile.TemporaryDirectory() as folder, Intently(folder) as intently:
        for batch in batches:
            assert intently.record(batch).rejected == []
            repeats = [order_of(intently, "q", IDS, **person) for person in PEOPLE]
        intently.learn()
        results = [{"id": key} for key in IDS]
        learned = [intently.rank(results, query="q", record=False, **who) for who in PEOPLE]
        return exported(intently), repeats, learned


@pytest.fixture(scope="module")
def in_order():
    return state_after([HISTORY])


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(HISTORY)).flatmap(lambda again: st.permutations(HISTORY + again)),
    st.integers(1, 8),
)
def test_resending_and_reordering_change_nothing(in_order, events, size):
    assert state_after(events[n : n + size] for n in range(0, len(events), size)) == in_order


def test_each_click_counts_for_the_person_who_made_it(in_order):
    _, repeats, _ = in_order
    assert ["".join(order) for order in repeats] == [
        "abcdef",
        "efabcd",
        "cabdef",
        "cdabef",
        "abcdef",
    ]


def test_an_event_without_a_time_gets_the_present_and_still_counts_once(intently):
    first, second = intently.record([CLICK, CLICK]), intently.record([CLICK])
    assert (first.accepted, first.duplicates, second.accepted, second.duplicates) == (1, 1, 0, 1)
    assert [event["time"] > START for event in exported(intently)] == [True]


@pytest.mark.parametrize("change", [{"query": "other"}, {"time": START + 1}, {"user": "bob"}])
@pytest.mark.parametrize("together", [True, False])
def test_an_id_reused_with_other_content_is_rejected(intently, change, together):
    [search] = search_and_clicks("s1", "q", IDS, [])
    if not together:
        intently.record(search)
    [rejection] = intently.record([search, search | change]).rejected
    assert rejection.index == 1
    assert rejection.error == "`id` 's1' already names an event with other content"
    assert exported(intently) == [search]


def test_a_changed_title_is_other_content(intently):
    intently.record(search_and_clicks("s1", "q", [{"id": "a", "title": "One"}], []))
    receipt = intently.record(search_and_clicks("s1", "q", [{"id": "a", "title": "Two"}], []))
    assert len(receipt.rejected) == 1


def test_a_click_before_its_search_is_kept_and_joined_later(intently):
    search, click = search_and_clicks("s1", "q", IDS, "e", user="ann")
    intently.record(click)
    assert exported(intently) == [click]
    assert order_of(intently, "q", IDS, user="ann") == IDS
    with pytest.raises(NotFoundError):
        intently.search_detail("s1")

    intently.record(search)
    assert [event.id for event in intently.search_detail("s1").interactions] == ["s1-1"]
    assert order_of(intently, "q", IDS, user="ann")[0] == "e"


def test_a_repeated_text_is_stored_once(tmp_path):
    results = [{"id": "a", "title": "Cat", "snippet": "a very particular sentence"}]
    for n in range(3):
        with Intently(tmp_path) as intently:
            intently.record(search_and_clicks(f"s{n}", f"query {n}", results, []))
            intently.rank(results)
            assert [event["results"] for event in exported(intently)] == [results] * (2 * n + 2)
    with closing(sqlite3.connect(tmp_path / "intently.db")) as database:
        assert "".join(database.iterdump()).count(b"particular".hex().upper()) == 1


def test_the_engines_order_ours_and_what_was_shown_are_all_kept(intently):
    about = {"user": "ann", "session": "tab", "context": "images"}
    intently.record(search_and_clicks("s1", "q", "abc", "c", **about))
    reply = intently.rank([{"id": key} for key in "abc"], query="q", **about)
    intently.record({"type": "shown", "id": "v", "search": reply.search, "results": ["c", "b"]})

    detail = intently.search_detail(reply.search)
    assert [result.id for result in detail.search.results] == ["a", "b", "c"]
    assert detail.search.order == ["c", "a", "b"]
    assert detail.interactions[0].results == ["c", "b"]
    assert {name: getattr(detail.search, name) for name in about} == about


def test_a_search_that_is_not_to_be_recorded_leaves_no_trace(intently):
    assert intently.rank([{"id": "a"}], query="q", record=False).search is None
    assert exported(intently) == []


@pytest.mark.parametrize(
    "time",
    [
        START,
        float(START),
        str(START),
        "2023-11-14T22:13:20Z",
        "2023-11-14 22:13:20",
        "2023-11-15T00:13:20.000+02:00",
        datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC),
    ],
)
def test_epoch_and_iso_times_are_both_read(intently, time):
    intently.record(CLICK | {"time": time})
    assert exported(intently)[0]["time"] == START


def test_numbers_lists_and_nulls_from_an_engine_are_read_as_text(intently):
    results = [{"id": 7, "title": ["one", "two"], "snippet": None}, {"url": "u", "title": 1984}]
    intently.rank(results, query=1984, user=12)
    [search] = exported(intently)
    assert (search["query"], search["user"]) == ("1984", "12")
    assert search["results"] == [
        {"id": "7", "title": "one two"},
        {"id": "u", "url": "u", "title": "1984"},
    ]


def test_record_takes_json_and_exported_events(intently):
    line = '{"type": "click", "id": "%s", "search": "s", "result": "r"}'
    assert intently.record(f"[{line % 1}, {line % 2}]").accepted == 2
    assert intently.record(f"{line % 3}\n{line % 4}").accepted == 2
    events = list(intently.export())
    assert (intently.record(events).duplicates, intently.record(events[0]).duplicates) == (4, 1)


JAGUARS = sample_results("jaguar")
BLANKS = [{"id": result["id"]} for result in JAGUARS]


def documents(results, time):
    return [{"type": "document", "time": time, **result} for result in results]


def goals_of(intently, results):
    return intently.rank(results, query="jaguar", record=False).goals


def test_documents_supply_the_text_even_if_they_come_late(intently):
    intently.record(documents([{"id": "unrelated"}], START))
    assert goals_of(intently, BLANKS) == []
    with Intently(intently.installation.folder) as other:
        other.record(documents(JAGUARS, START))
    assert goals_of(intently, BLANKS) == goals_of(intently, JAGUARS) != []


def test_the_latest_document_counts_whenever_it_arrived(intently):
    intently.record(documents(JAGUARS, START))
    intently.record(documents(BLANKS, START - 1))
    assert goals_of(intently, BLANKS) != []
    intently.record(documents(BLANKS, START + 1))
    assert goals_of(intently, BLANKS) == []


def test_documents_of_one_time_go_by_content_not_by_arrival(tmp_path):
    with Intently(tmp_path / "one") as one, Intently(tmp_path / "two") as two:
        one.record(documents(JAGUARS + BLANKS, START))
        two.record(documents(BLANKS + JAGUARS, START))
        assert goals_of(one, BLANKS) == goals_of(two, BLANKS)


def test_a_results_own_text_comes_before_its_documents(intently):
    expected = goals_of(intently, JAGUARS)
    intently.record(documents([blank | {"title": "Weather"} for blank in BLANKS], START))
    assert goals_of(intently, JAGUARS) == expected
