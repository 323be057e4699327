"""What the store promises, on SQLite and on PostgreSQL alike."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from intently import Intently
from intently.errors import BusyError
from intently.interests.decay import DAY_MS
from intently.store import reading, studies, summing
from tests.support import START, exported, order_of, search_and_clicks, write_lines

IDS = list("abcdef")


@pytest.fixture(params=["sqlite", "postgres"])
def intently(request, tmp_path):
    if request.param == "postgres":
        request.getfixturevalue("postgres")
    with Intently(tmp_path / "data") as opened:
        assert (tmp_path / "data" / "intently.db").exists() == (request.param == "sqlite")
        yield opened


@pytest.fixture
def other(intently):
    """As another process would open it."""
    with Intently(intently.installation.folder) as opened:
        yield opened


def test_an_event_is_stored_once_and_its_id_names_nothing_else(intently, other):
    events = search_and_clicks("s", "q", IDS, "e", user="ann")
    assert intently.record(events[::-1]).accepted == 2
    assert other.record(events).duplicates == 2
    assert len(other.record(events[1] | {"result": "a"}).rejected) == 1
    assert exported(other) == events


def test_any_text_comes_back_as_it_went_in_and_sorts_by_bytes(intently):
    database = intently.installation.database

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(st.sets(st.text("\0\1\2aB_é日\\'\t\n\U0010ffff", min_size=1), min_size=1))
    def check(people):
        with database.writing() as tx:
            studies.remove(tx, "study")
            assert studies.invite(tx, "study", people) == len(people)
            assert studies.invite(tx, "study", people) == 0
            assert list(studies.people_in(tx, "study")) == sorted(people)

    check()


def test_the_longest_ids_stay_apart_and_a_session_still_joins_its_user(intently):
    stem = "".join(map(chr, random.Random(0).sample(range(0x20000, 0x2A000), 2040))) + "\\\0"
    ann, bob, tab = (stem + end for end in "abt")
    events = search_and_clicks(stem + "1", "q", IDS, "e", session=tab)
    events += search_and_clicks(stem + "2", "r", IDS, "", START + 9000, user=ann, session=tab)
    events += search_and_clicks(stem + "3", "q", IDS, "", user=bob)
    assert intently.record([*events, {"type": "document", "id": ann}]).accepted == 5
    intently.learn()
    assert [len(list(intently.export(user))) for user in (ann, bob)] == [3, 1]
    assert intently.forget(ann) == 3
    assert [event["id"] for event in exported(intently)] == [ann, stem + "3"]


def test_a_reading_sees_one_moment(intently, other):
    with intently.installation.database.reading() as tx:
        assert reading.is_empty(tx)
        other.record(search_and_clicks("s", "q", IDS, ""))
        assert reading.is_empty(tx)
    assert len(exported(intently)) == 1


def test_a_failed_write_leaves_nothing(intently):
    database = intently.installation.database
    with pytest.raises(ZeroDivisionError), database.writing() as tx:
        studies.invite(tx, "study", ["ann"]) / 0
    with database.writing() as tx:
        assert studies.people_in(tx, "study") == {}


@pytest.mark.parametrize("patience", [0, 0.05])
def test_a_second_writer_waits_only_as_long_as_it_said(intently, other, patience):
    with intently.installation.database.writing():
        for opened in (intently, other):
            with pytest.raises(BusyError), opened.installation.database.writing(patience=patience):
                pass
    assert other.record(search_and_clicks("s", "q", IDS, "")).accepted == 1


def test_a_reader_that_goes_on_from_its_last_place_misses_nothing(intently, other):
    def write(opened, name):
        for n in range(40):
            opened.record(search_and_clicks(f"{name}{n}", "q", IDS, "", user="ann"))

    seen, is_last = [0], False
    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, intently, "x"), pool.submit(write, other, "y")]
        while not is_last:
            is_last = all(writer.done() for writer in writers)
            with intently.installation.database.reading() as tx:
                seen += [place for place, *_ in reading.touched_by(tx, "u:ann", max(seen))]
    assert len(seen) == 1 + 80


def test_a_log_of_many_pages_is_imported_and_exported_whole(intently, tmp_path):
    events = [
        event
        for n in range(1100)
        for event in search_and_clicks(f"s\t\\N\0{n}", "q", IDS, "b", START + n * 5000, user="ann")
    ]
    intently.import_files(write_lines(tmp_path / "log.jsonl", events))
    next(intently.export())  # a reading that is given up harms nothing
    assert exported(intently) == events


def test_what_one_learns_the_other_uses_and_sums_are_plain_numbers(intently, other):
    for n in range(6):
        intently.record(search_and_clicks(f"s{n}", "Red fox", IDS, "e", user=f"user{n}"))
    intently.record(search_and_clicks("none", "zzz", [], ""))
    intently.learn()
    assert order_of(other, "red fox", IDS)[0] == "e"
    with other.installation.database.reading() as tx:
        span = {"first": 0, "last": START // DAY_MS}
        [day] = summing.days(tx, span)
        rows = summing.queries(tx, span, "commonest", 5)
    assert [(row.query, row.searches) for row in rows] == [("red fox", 6), ("zzz", 1)]
    assert "Decimal" not in repr((day, rows))
