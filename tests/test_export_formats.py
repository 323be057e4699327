import csv
import io
import json
from datetime import UTC, datetime
from typing import get_args

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently import Intently
from intently.errors import InputError, UnavailableError
from intently.logs.writing import write_csv
from intently.records.events import Event
from intently.store import reading
from tests.support import START, exported, run, search_and_clicks

FIELDS = {"genres": ["a", 1, None], "votes": 2**62, "price": 0.1, "new": True}
RESULTS = [{"id": "a"}, {"id": "b", "url": "u", "title": "t", "snippet": "s", "fields": FIELDS}]
ABOUT = {"user": "ann", "session": "v", "untrusted": True}
ON_A = {"search": "s", "result": "a"}
TRIAL = {
    "setup": {"kind": "interleaving", "name": "n", "days": 1, "visitors": True},
    "arm": "interleaved",
}
KINDS = [
    ("search", {"query": "猫", "context": "c", "results": RESULTS, "order": ["b", "a"], **ABOUT}),
    ("search", {"query": "", "results": [], "order": [], "partial": True, "user": "bob"}),
    ("document", {"url": "u", "title": "t", "snippet": "s", "fields": {}}),
    ("shown", {"search": "s", "results": ["b"], "view": "grouped", "page": 2, "position": 11}),
    ("click", {**ON_A, "position": 3, "url": "u", "title": "t"}),
    ("dwell", {**ON_A, "seconds": 0.1 + 0.2}),
    ("conversion", {**ON_A, "action": "download"}),
    ("rating", {**ON_A, "value": -1}),
    ("bookmark", {**ON_A, "value": 0}),
    ("pointer", {**ON_A, "action": "hover"}),
    ("visit", {"search": "s", "url": "u", "referrer": "r", "title": "t", "excerpt": "e"}),
    ("survey", {"search": "s", "ratings": {f"F{n}": 10 for n in range(1, 8)}}),
    ("edit", {"user": "ann", "action": "set_topic", "topic": "Arts", "value": 1.0}),
    ("edit", {"user": "ann", "action": "set_affinities", "affinities": {"Arts": 0.25}}),
    ("edit", {"user": "ann", "action": "set_site", "site": "example.org", "rule": "pin"}),
    ("search", {"user": "ann", "results": [{"id": "a"}], "experiment": TRIAL | {"teams": "-"}}),
]
EVENTS = [
    {"type": kind, "id": f"e{n}" if n else "s", "time": START + n, **rest}
    for n, (kind, rest) in enumerate(KINDS)
]


@pytest.fixture
def filled(intently):
    assert intently.record(EVENTS).accepted == len(EVENTS)
    return intently


def through_parquet(intently, folder):
    intently.export_file(folder / "log[1].parquet", format="parquet")
    with Intently(folder / "second") as second:
        summary = second.import_files(folder / "log[1].parquet")
        assert (summary.files[0].format, summary.rejected) == ("native-parquet", 0)
        return exported(second)


def test_every_field_of_every_event_comes_back_from_parquet(filled, tmp_path):
    used = {key for event in EVENTS for key in event}
    assert all(used.issuperset(kind.__struct_fields__) for kind in get_args(Event))
    assert through_parquet(filled, tmp_path) == exported(filled)
    assert filled.import_files(tmp_path / "log[1].parquet").duplicates == len(EVENTS)


@settings(max_examples=15)
@given(st.text(min_size=1), st.floats(0, 1e9), st.sampled_from([0, START, 253_402_300_799_999]))
def test_any_text_number_and_time_comes_back_from_parquet(tmp_path_factory, text, seconds, time):
    folder, result = tmp_path_factory.mktemp("any"), {"id": text, "fields": {text: text}}
    dwell = {"type": "dwell", "id": "d", "time": time, "seconds": seconds, **ON_A}
    with Intently(folder / "first") as first:
        assert (
            first.record([*search_and_clicks("s", text, [result], [], time), dwell]).accepted == 2
        )
        assert through_parquet(first, folder) == exported(first)


def test_an_empty_log_and_a_long_one_come_back_from_parquet(intently, tmp_path):
    assert through_parquet(intently, tmp_path) == []
    intently.record(e for n in range(5200) for e in search_and_clicks(f"s{n}", "q", "a", "a"))
    assert through_parquet(intently, tmp_path) == exported(intently)


def test_parquet_has_typed_columns(filled, tmp_path):
    filled.export_file(tmp_path / "log.parquet", format="parquet")
    search = pl.read_parquet(tmp_path / "log.parquet").row(
        by_predicate=pl.col.id == "s", named=True
    )
    assert search["time"] == datetime.fromtimestamp(START / 1000, UTC)
    assert [result["id"] for result in search["results"]] == ["a", "b"]
    assert (search["query"], search["untrusted"], search["seconds"]) == ("猫", True, None)


def test_bad_parquet_rows_are_rejected_and_the_rest_kept(filled, tmp_path):
    path = tmp_path / "log.parquet"
    filled.export_file(path, format="parquet")
    table = pl.read_parquet(path).with_columns(-pl.col.seconds, pl.col.ratings.str.head(3))
    table.write_parquet(path)
    summary = filled.import_files(path)
    assert (summary.rejected, summary.duplicates) == (2, len(EVENTS) - 2)
    path.write_bytes(path.read_bytes()[:200])
    assert filled.import_files(path, format="native-parquet").rejected == 1


def test_ubi_keeps_the_search_and_its_clicks(intently, tmp_path):
    intently.record(search_and_clicks("s", "jaguar", "ab", "b", user="ann"))
    intently.export_file(tmp_path / "log.jsonl", format="ubi")
    with Intently(tmp_path / "second") as second:
        assert second.import_files(tmp_path / "log.jsonl").files[0].format == "ubi"
        search, click = exported(second)
    assert (search["query"], click["search"], click["result"]) == ("jaguar", "s", "b")


def test_a_user_gets_their_own_events_and_no_others(filled, tmp_path):
    done = run("export", "--user", "ann", "--data", tmp_path / "data")
    ids = {json.loads(line)["id"] for line in done.stdout.splitlines()}
    assert ids == {event["id"] for event in EVENTS} - {"e1", "e2"}
    assert list(filled.export("nobody")) == []


def test_a_file_holds_what_standard_output_would_and_is_private(filled, tmp_path):
    path = tmp_path / "log.jsonl"
    assert run("export", "--output", path, "--data", tmp_path / "data").stdout == ""
    assert path.read_text("utf-8") == run("export", "--data", tmp_path / "data").stdout
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("format", ["native", "parquet"])
def test_a_failed_export_leaves_the_earlier_file_and_no_other(
    filled, tmp_path, monkeypatch, format
):
    def failing(*arguments, whole=reading.all_events):
        yield from whole(*arguments)
        raise UnavailableError("the disk is gone")

    monkeypatch.setattr(reading, "all_events", failing)
    (path := tmp_path / "log").write_text("earlier")
    with pytest.raises(UnavailableError, match="the disk is gone"):
        filled.export_file(path, format=format)
    assert path.read_text() == "earlier"
    assert {file.name for file in tmp_path.iterdir()} == {"data", "log"}


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        (None, {"format": "parquet"}, "--output"),
        (None, {"format": "qrels"}, "--output"),
        ("out", {"format": "xml"}, "--format"),
        ("out", {"format": "quepid", "user": "ann"}, "--user"),
        ("out", {"context": "images"}, "--context"),
        ("out", {"user": ""}, "user"),
        ("absent/out", {}, "cannot be written"),
        ("data/intently.db", {}, "own files"),
    ],
)
def test_bad_options_name_their_cause(intently, tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause):
        intently.export_file(name and tmp_path / name, **options)
    assert not (tmp_path / "out").exists()


@given(st.text("=+-@;,\"' \t\r\na1＝"))
def test_no_text_in_a_csv_becomes_a_formula(text):
    write_csv(stream := io.BytesIO(), ["text", "number"], [[text, -1]])

    def rows(delimiter):
        return list(csv.reader(io.StringIO(stream.getvalue().decode(), ""), delimiter=delimiter))

    [_, (cell, number)] = rows(",")
    assert (cell.replace("'", ""), number) == (text.replace("'", ""), "-1")
    for cell in (rows(",")[1][0], *(cell for row in rows(";") for cell in row)):
        assert not cell.lstrip().startswith(tuple("=+-@＝"))
