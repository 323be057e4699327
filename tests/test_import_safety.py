"""Imports that are killed, run beside a server, or given a file that is no log."""

import gzip
import io
import sqlite3
import subprocess
import time
import zipfile
from contextlib import closing
from random import Random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently import Intently
from intently.logs.parquet_footer import unpacked_size
from tests.support import COMMAND, exported, run, search_and_clicks, serving, write_lines

EVENTS = [e for n in range(20_000) for e in search_and_clicks(f"s{n}", f"q{n % 50}", "abc", "b")]


def importing(log, data):
    return subprocess.Popen([*COMMAND, "import", log, "--data", data], stdout=subprocess.DEVNULL)


def test_an_import_that_was_killed_is_finished_by_running_it_again(intently, tmp_path):
    log, data = write_lines(tmp_path / "log", EVENTS), intently.installation.folder
    with closing(sqlite3.connect(data / "intently.db")) as database, importing(log, data) as job:
        while job.poll() is None and not database.execute("SELECT 1 FROM events").fetchall():
            time.sleep(0.002)
        job.kill()
    assert 0 < (kept := len(exported(intently))) < len(EVENTS)
    summary = intently.import_files(log)
    assert (summary.duplicates, summary.rejected) == (kept, 0)
    assert exported(intently) == sorted(EVENTS, key=lambda e: (e["time"], e["id"]))


def test_a_server_takes_searches_and_events_during_an_import(tmp_path):
    log, data, waits, live = write_lines(tmp_path / "log", EVENTS), tmp_path / "data", [], set()
    with serving(data) as server:
        server.api.post("/v1/rank", json={"results": [{"id": "a"}], "record": False})
        with importing(log, data) as job:
            while job.poll() is None:
                start = time.monotonic()
                ranked = server.api.post("/v1/rank", json={"results": [{"id": "a"}], "query": "q"})
                search = ranked.raise_for_status().json()["search"]
                click = {"type": "click", "id": f"{search}-1", "search": search, "result": "a"}
                assert server.api.post("/v1/events", json=click).json()["accepted"] == 1
                waits.append(time.monotonic() - start)
                live |= {search, click["id"]}
                time.sleep(0.02)
    assert job.returncode == 0
    assert len(waits) > 5
    assert max(waits) < 3
    with Intently(data) as intently:
        assert {event["id"] for event in exported(intently)} == live | {e["id"] for e in EVENTS}


def refusal(intently, path):
    start = time.monotonic()
    [problem] = intently.import_files(path).first_problems
    assert time.monotonic() - start < 5
    assert exported(intently) == []
    return problem.error


@pytest.mark.parametrize("start", [b'{"type": "', b'{"user_query": "', b"query,url\n"])
def test_a_huge_line_and_a_gzip_bomb_are_refused_quickly(intently, tmp_path, start):
    (tmp_path / "line").write_bytes(start + b"x" * 17_000_000)
    assert "over 16,000,000 characters" in refusal(intently, tmp_path / "line")
    (tmp_path / "bomb").write_bytes(gzip.compress(start) + gzip.compress(b"x" * 10**7) * 1000)
    assert "over 200 times its size" in refusal(intently, tmp_path / "bomb")


NATIVE = {"type": "search", "id": "s", "search": None, "results": None, "shown": None}


@pytest.mark.parametrize("others", [{"url": "u"}, NATIVE], ids=["table", "native"])
@pytest.mark.parametrize(
    ("length", "rows", "told"),
    [
        (1, 2_000_000, "over 200 times"),
        (30_000_000, 1, "over 200 times"),
        (100_000, 2000, "over 10,000 times"),
        (17_000_000, 1, "row is over 16,000,000"),
    ],
    ids=["many rows", "one cell", "one text many times", "a huge row"],
)
def test_a_parquet_bomb_is_refused_quickly(intently, tmp_path, others, length, rows, told):
    table = pl.select(query=pl.repeat("q" * length, rows), time=pl.datetime(2026, 3, 4))
    table = table.with_columns(**{name: pl.lit(value) for name, value in others.items()})
    table.write_parquet(tmp_path / "bomb", statistics=False)
    assert told in refusal(intently, tmp_path / "bomb")


@settings(max_examples=25, deadline=None)
@given(st.lists(st.text(), max_size=40), st.integers(1, 40))
def test_a_parquet_footer_accounts_for_every_text(texts, group):
    table = pl.DataFrame({"text": texts}, {"text": pl.String}).with_row_index()
    table.write_parquet(data := io.BytesIO(), row_group_size=group)
    size = len("".join(set(texts)).encode())
    assert size <= unpacked_size(data) <= len("".join(texts).encode()) * 5 + 500 * (len(texts) + 1)


def test_a_gzipped_parquet_export_is_read(intently, tmp_path):
    with Intently(tmp_path / "first") as first:
        first.record(EVENTS[:2])
        first.export_file(log := tmp_path / "log", format="parquet")
    log.write_bytes(gzip.compress(log.read_bytes()))
    intently.import_files(log)
    assert exported(intently) == EVENTS[:2]


@pytest.mark.parametrize(
    ("name", "inside"), [("a.xlsx", "xl/workbook.xml"), ("a.zip", "a.csv"), ("a.csv", "mimetype")]
)
def test_a_workbook_or_a_zip_is_named_as_such(intently, tmp_path, name, inside):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr(inside, "user,query,url\n" + "a,b,c\n" * 9)
    assert "save the sheet as CSV, or unpack it" in refusal(intently, tmp_path / name)


def test_an_image_is_refused_and_an_empty_file_adds_nothing(intently, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + Random(0).randbytes(100_000))
    assert "no format that Intently knows" in refusal(intently, tmp_path / "a.png")
    (tmp_path / "empty.csv").touch()
    assert intently.import_files(tmp_path / "empty.csv").files[0].records == 0


def test_a_dry_run_changes_nothing(intently, tmp_path):
    log, data = write_lines(tmp_path / "log", [*EVENTS[:2], {}]), intently.installation.folder
    with closing(sqlite3.connect(data / "intently.db")) as database:
        before = list(database.iterdump()), sorted(data.iterdir())
        assert intently.import_files(log, dry_run=True).rejected == 1
        assert (list(database.iterdump()), sorted(data.iterdir())) == before
    done = run("import", log, "--dry-run", "--data", tmp_path / "absent")
    assert "3 records, 2 readable, 1 rejected" in done.stdout
    assert not (tmp_path / "absent").exists()
