"""Importing tables of clicks and impressions."""

import csv
import gzip
import io
from datetime import UTC, datetime, timedelta

import msgspec
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.behaviour.episodes import Episode
from intently.behaviour.evidence import evidence_of
from intently.logs import click_table
from intently.logs.log_file import LogFile
from intently.logs.native import parse_event
from intently.records.imports import ImportOptions
from tests.support import exported, sample_results

SHOWN = """user,query,time,rank,url,title,clicked,dwell
ann,jaguar,2026-03-04 10:00:00,1,https://a.example/car,Cars,0,
ann,jaguar,2026-03-04 10:00:00,2,https://a.example/cat,Café cats,1,12.5
bob,python,2026-03-25 15:30:00,1,https://b.example/,Snakes,0,
"""
AOL = """AnonID\tQuery\tQueryTime\tItemRank\tClickURL
142\t"new york" hotels\t2006-03-01 07:17:12\t\t
142\tjaguar\t2006-03-02 08:00:00\t2\thttp://www.cats.example
142\tjaguar\t2006-03-02 08:00:00\t7\thttp://www.zoo.example
217\t"lottery\t2006-03-03 09:00:00\t\t
217\t-\t2006-03-03 09:00:01\t\t
"""


@pytest.fixture
def load(intently, tmp_path):
    def load(content, name="log.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return intently.import_files(tmp_path / name, **options)

    return load


def of_type(intently, kind, *keys):
    events = [event for event in exported(intently) if event["type"] == kind]
    return sorted(tuple(event.get(key) for key in keys) for event in events)


def is_all_repeated(summary):
    [file] = summary.files
    return file.repeated > 0 and not (file.added or file.rejected)


def test_impressions_become_a_search_with_its_list_and_clicks(intently, load):
    summary = load(SHOWN)
    assert (summary.accepted, summary.files[0].added) == ({"search": 2, "click": 1, "dwell": 1}, 3)
    _, time, results = of_type(intently, "search", "user", "time", "results")[0]
    assert time == datetime(2026, 3, 4, 10, tzinfo=UTC).timestamp() * 1000
    assert [result["title"] for result in results] == ["Cars", "Café cats"]
    assert of_type(intently, "dwell", "result", "seconds") == [("https://a.example/cat", 12.5)]


def test_an_aol_log_gives_searches_whose_lists_are_unknown(intently, load):
    [file] = load(AOL, "user-ct-test-collection-01.txt").files
    assert (file.format, file.added, file.skipped) == ("table", 4, {"no query": 1})
    queries = ['"lottery', '"new york" hotels', "jaguar"]
    assert of_type(intently, "search", "query", "partial") == [(query, True) for query in queries]
    assert of_type(intently, "click", "position") == [(2,), (7,)]
    header, *rows = AOL.splitlines()
    assert is_all_repeated(load("\n".join([header, *reversed(rows)])))


@pytest.mark.parametrize("width", [3, 2], ids=["titles", "addresses only"])
def test_clicks_alone_teach_goals_and_a_profile(intently, load, width):
    rows, pages = [["AnonID", "Query", "QueryTime", "ItemRank", "ClickURL", "Title"]], {}
    for rank, page in enumerate(sample_results("jaguar"), 1):
        meaning, slug = page["id"].split("-")[1], page["title"].lower().replace(" ", "-")
        url = f"https://{meaning}.example/{slug}"
        pages.setdefault(meaning, []).append([rank, url, page["title"]])
    for n in range(60):
        own, time = pages["cat" if n % 5 else "car"], datetime.now(UTC) - timedelta(hours=n + 1)
        rows += [[n % 20, "jaguar", time, *own[(n // 2 + k) % len(own)][:width]] for k in range(3)]
    assert load(as_text(rows)).rejected == 0
    intently.learn()
    listed = [{"url": url, "title": title} for m in ("car", "cat") for _, url, title in pages[m]]
    goals = intently.rank(listed, query="jaguar", record=False).goals
    sites = [{result.split("/")[2] for result in goal.results} for goal in goals]
    assert sites == [{"cat.example"}, {"car.example"}]
    assert goals[0].share == pytest.approx(0.8, abs=0.1)
    for user, site in [("1", "cat.example"), ("5", "car.example")]:
        reply = intently.rank(listed, query="jaguar", user=user, record=False)
        assert site in reply.goals[0].results[0]
        assert intently.profile(user).topics


def test_results_above_a_lone_click_are_not_taken_as_skipped(intently, load):
    load(AOL)
    events = list(intently.export())
    [search] = [event for event in events if getattr(event, "query", "") == "jaguar"]
    episode = Episode.of(search, [event for event in events if event.type == "click"])
    assert [evidence.skipped for evidence in evidence_of(episode)] == [False, False]
    assert sorted(episode.lone_positions()) == [1, 6]


def as_text(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffsep=;\r\n" + SHOWN.replace(",", ";").replace("12.5", "12,5").replace("\n", "\r\n"),
        "Search report\n\n" + SHOWN.replace("user,query", "User ID, QUERY").replace("\n", "\n,,\n"),
        SHOWN.replace(",0,", ",No,").replace("cats,1", "cats,TRUE").replace("0,2,", "0,2.0,"),
        SHOWN.replace("2026-03-04", "04/03/2026").replace("2026-03-25", "25/03/2026"),
        SHOWN.replace("2026-03-04", "3/4/26").replace("2026-03-25 15:30:00", "3/25/26 3:30 PM"),
        SHOWN.replace("time", "date,time").replace("-04 ", "-04,").replace("-25 ", "-25,"),
        SHOWN.replace("dwell", "dwell_ms").replace("12.5", "12500"),
        SHOWN.replace("0,1,h", "0,0,h").replace("0,2,h", "0,1,h"),
        gzip.compress(SHOWN.replace(",", "\t").encode(), mtime=0),
    ],
    ids=range(9),
)
def test_a_file_as_people_save_it_gives_the_same_events(load, saved):
    load(SHOWN)
    summary = load(saved, "other")
    assert is_all_repeated(summary) and summary.duplicates == 4


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_gives_the_same_events_as_csv(load, pack):
    frame = pl.read_csv(SHOWN.encode(), try_parse_dates=True).with_columns(
        pl.col("clicked").cast(bool),
        pl.col("rank").cast(float),
        pl.col("time").dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo"),
        dwell=pl.duration(milliseconds=pl.col("dwell") * 1000),
        tags=pl.lit(["unused"]),
    )
    frame.write_parquet(data := io.BytesIO())
    load(SHOWN)
    summary = load(pack(data.getvalue()), "log[1].parquet")
    assert is_all_repeated(summary) and summary.duplicates == 4
    assert "as Parquet" in load(pack(data.getvalue()[:-20])).first_problems[0].error


@pytest.mark.parametrize(
    ("content", "options", "line", "words"),
    [
        (SHOWN.replace("2026-03-25", "03/04/2026"), {}, 4, ["'03/04/2026 15:30:00'", "--dates"]),
        ("query,time\na,13/01/2026\nb,01/13/2026\n", {}, 3, ["line 2", "--dates"]),
        (SHOWN.encode("cp1252"), {}, 3, ["--encoding"]),
        (SHOWN.encode("utf-16"), {}, 1, ["--encoding"]),
        ("wer;was\nann;jaguar\n", {}, None, ["`wer`, `was`", "--column query="]),
        ("query,rank,target\na,1,b\n", {}, None, ["`target`", "--column url="]),
        ("Top queries,Clicks,Impressions\njaguar,3,40\n", {}, None, ["`Clicks`", "totals"]),
        (SHOWN, {"columns": {"who": "user"}}, None, ["'who'", "user, session"]),
        (SHOWN, {"columns": {"user": "who"}}, None, ["'who'", "`user`, `query`"]),
        (SHOWN, {"time_zone": "Mars"}, None, ["--time-zone", "'Mars'"]),
    ],
    ids=range(10),
)
def test_a_doubtful_file_adds_nothing_and_names_the_cure(load, content, options, line, words):
    summary = load(content, "log", **options)
    [problem] = summary.first_problems
    assert (summary.accepted, problem.line) == ({}, line)
    assert all(word in problem.error for word in words), problem.error


def test_options_say_what_the_file_does_not(intently, load):
    content = "Was;Wann;Ziel\nBär;03/04/2026 02:00;x\n".encode("utf-16")
    columns = {"query": "was", "time": "Wann", "result": "Ziel"}
    options = {"dates": "dmy", "time_zone": "Europe/Berlin", "encoding": "utf-16", "user": "ann"}
    notes = load(content, columns=columns, **options).files[0].notes
    assert "Columns: query=Was, time=Wann, result=Ziel" in notes
    time = datetime(2026, 4, 3, tzinfo=UTC).timestamp() * 1000
    assert of_type(intently, "search", "user", "query", "time") == [("ann", "Bär", time)]


@pytest.mark.parametrize("dwell", ["1,250.5", "1.250,5", "1\xa0250,5", "0:20:50.5"])
def test_dwell_may_be_written_as_a_spreadsheet_shows_it(intently, load, dwell):
    assert load(f"query;url;dwell\na;x;{dwell}\nb;x;1,250\n").rejected == 1
    assert of_type(intently, "dwell", "seconds") == [(1250.5,)]


def test_a_table_without_times_imports_once(load):
    summary = load(content := "user,query,url\nann,a,x\nbob,a,x\nann,a,y\n")
    assert summary.accepted == {"search": 2, "click": 3}
    assert any("No column holds the time" in note for note in summary.files[0].notes)
    assert is_all_repeated(load(content))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1.23E+15,a,2026-03-04,1,x", "`user` '1.23E+15' is an id that a spreadsheet has rounded"),
        ("ann,a,soon,1,x", "`time` 'soon' is not a date"),
        ("ann,a,,1,x", "`time` '' is empty"),
        ("ann,a,2026-03-04,1.5,x", "`rank` '1.5' is not a whole number"),
        ("ann,a,2026-03-04,1,x,y", "6 cells under 5 column names"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_kept(load, row, message):
    summary = load(f"user,query,time,rank,url\n{row}\nbob,b,2026-03-04,1,x\n")
    [problem] = summary.first_problems
    assert problem.line == 2 and problem.error.startswith(message)
    assert summary.files[0].added == 1


def test_a_search_with_a_bad_row_waits_whole_for_the_mended_file(load):
    summary = load(SHOWN.replace("Cars,0", "Cars,maybe"))
    assert (summary.files[0].added, summary.files[0].rejected) == (1, 2)
    assert "`clicked` 'maybe'" in summary.first_problems[0].error
    [file] = load(SHOWN).files
    assert (file.added, file.repeated) == (2, 1)


@pytest.mark.parametrize("ranks", [[1, 1], range(1, 10_002)])
def test_searches_that_cannot_be_told_apart_are_not_merged(load, ranks):
    rows = [["a", rank, n, 0] for n, rank in enumerate(ranks)]
    summary = load(as_text([["query", "rank", "url", "clicked"], *rows]))
    assert summary.files[0].rejected == len(rows)
    assert "--column search=" in summary.first_problems[0].error


def test_a_row_that_is_an_impression_event_is_no_click(intently, load):
    rows = ["s,a,1,x,impression", "s,a,2,y,impression", "s,a,2,y,click", "t,b,5,z,click"]
    load("\n".join(["search_id,query,position,doc_id,event_type", *rows]))
    assert of_type(intently, "click", "result", "position") == [("y", None), ("z", 5)]


def records(folder, text):
    (path := folder / "any.csv").write_text(text, "utf-8", newline="")
    return list(click_table.read(LogFile(path, ImportOptions(dates="dmy"))))


WORDS = st.text('ab ,;"\t\né', min_size=1, max_size=6).map(lambda text: f"{text}z".strip())


@given(st.data(), st.lists(WORDS, min_size=1, max_size=4), st.sampled_from(",;|"))
def test_row_order_and_separator_change_no_event(tmp_path_factory, data, queries, separator):
    header = ["search_id", "query", "rank", "url", "title", "clicked"]
    rows = [[n, q, k, f"u{k}", q, k % 2] for n, q in enumerate(queries) for k in (1, 2, 3)]
    texts = (
        as_text([header, *rows]),
        as_text([header, *data.draw(st.permutations(rows))], separator),
    )
    one, other = ([r.events for r in records(tmp_path_factory.getbasetemp(), t)] for t in texts)
    assert one == other
    assert sorted(events[0].query for events in one) == sorted(queries)


ODD = ["", "0", "1", "NULL", "-1", "1e999", "nan", "999999", "2026-03-04", "1772618400", "x" * 2049]


@given(st.lists(st.lists(st.sampled_from(ODD) | WORDS, max_size=9), max_size=20), st.booleans())
def test_every_row_is_counted_and_every_event_is_valid(tmp_path_factory, rows, has_flag):
    header = ["query", "user", "doc", "rank", "dwell", "clicked" * has_flag, "search_id", "url"]
    read = records(tmp_path_factory.getbasetemp(), as_text([header, *rows]))
    assert sum(record.rows for record in read) == sum(map(any, rows))
    for event in (event for record in read for event in record.events):
        assert parse_event(msgspec.json.encode(event)) == event


def test_addresses_alone_give_labelled_goals(intently, tmp_path):
    cats = ["http://www.zoo.example/cat/jaguar", "http://wild.example/jaguar-cat-habitat"]
    cars = ["http://dealer.example/cars/jaguar", "http://motors.example/luxury-cars"]
    rows = [f"{n},jaguar,2026-03-01,{url}" for n in range(20) for url in (cats, cars)[n % 2]]
    (tmp_path / "log.csv").write_text("\n".join(["user,query,date,url", *rows]))
    intently.import_files(tmp_path / "log.csv")
    goals = intently.goals("jaguar").goals
    assert sorted(sorted(goal.results) for goal in goals) == [sorted(cars), sorted(cats)]
    assert not any("http" in goal.label.lower() for goal in goals)
