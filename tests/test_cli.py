import json
import os
import socket
import subprocess
import sys
import time

import pytest

from intently import InputError, Intently
from tests.support import COMMAND, SAMPLE_CORPUS, run, search_and_clicks, serving, write_lines

NUMERIC = {"numpy", "scipy", "polars", "lightgbm", "fastcluster", "tokenizers", "onnxruntime"}
WEB = {"litestar", "uvicorn", "httpx", "jinja2"}
DATABASE = {"sqlalchemy", "alembic", "sqlite3", "psycopg", "tantivy"}
EVERY_HELP = """
import typer
from intently.cli.main import app

for command in ["", *typer.main.get_command(app).commands]:
    app([*command.split(), "--help"], prog_name="intently", standalone_mode=False)
"""


@pytest.mark.parametrize("program", [["-m", "intently", "--help"], ["-c", EVERY_HELP]])
def test_help_loads_no_numeric_web_or_database_library(program):
    command = [sys.executable, "-X", "importtime", *program]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert loaded & (NUMERIC | WEB | DATABASE) == set()
    for name in ("demo", "serve", "index", "search", "goals", "import", "export", "learn"):
        assert name in done.stdout
    assert ("intently doctor" in done.stdout) == (EVERY_HELP in program)


def test_a_columns_name_may_hold_an_equals_sign(tmp_path):
    (log := tmp_path / "log.csv").write_text("query,url,Opened (1=yes)\ncat,/a,1\ncat,/b,0\n")
    done = run("import", log, "--dry-run", "--column", "clicked=Opened (1=yes)")
    assert "Read 2 events (click 1, search 1)" in done.stdout


def test_index_search_import_learn_and_goals(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTLY_DATA", str(tmp_path / "made" / "if absent"))
    assert "The index is empty" in run("search", "jaguar").stdout
    assert run("index", SAMPLE_CORPUS).stdout == "Read 227 documents. The index holds 227.\n"

    reply = json.loads(run("search", "jaguar", "--json").stdout)
    results = [
        {key: found[key] for key in ("id", "title", "snippet")} for found in reply["results"]
    ]
    events = [
        event
        for n, goal in enumerate(reply["goals"][:2] * 10)
        for event in search_and_clicks(
            f"s{n}", "jaguar", results, goal["results"][:3], user=f"u{n}"
        )
    ]
    events += search_and_clicks("own", "jaguar", results, [results[-1]["id"]], user="ann")
    assert run("import", write_lines(tmp_path / "log", events)).stdout.startswith(
        "Added 82 events (click 61, search 21). 0 were there already.\n"
    )
    assert run("learn").stdout.splitlines() == [
        "Learned from 23 searches for 1 query, 1 of them with several goals.",
        "LambdaMART is not in use: it needs 625 searches with a click.",
    ]

    report = run("goals", "Jaguar").stdout
    assert "23 searches, 21 feedback sessions" in report
    assert "CAP 0." in report or "CAP 1." in report
    lines = run("search", "jaguar", "--user", "ann").stdout.splitlines()
    assert lines[:2] == ["Top results", "  " + results[-1]["title"]]


def test_text_from_pages_cannot_drive_or_break_the_terminal(intently, tmp_path):
    intently.index(write_lines(tmp_path / "pages.jsonl", [{"id": "a", "title": "[b]cat\a 水星"}]))
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run("search", "cat", "--data", intently.installation.folder, env=narrow)
    assert done.stdout.split()[:2] == ["[b]cat", "??"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["search", " "], "the query is empty"),
        (["search", "a\udcff"], "not valid Unicode - at `$.query`"),
        (["search", "a", "--user", "\udcff"], "$.user"),
        (["goals", "a", "--context", "\udcff"], "$.context"),
        (["goals", "a", "--method", "magic"], "--method"),
        (["import", "absent\udcff"], "no such file"),
        (["import", __file__, "--encoding", "klingon"], "--encoding"),
        (["index", "absent"], "absent: no such file or folder"),
        (["serve", "--port", "70000"], "--port"),
        (["serve", "--host", "a..b"], "--host"),
        (["learn", "--data", __file__], "cannot be the data folder"),
    ],
    ids=ascii,
)
def test_a_bad_argument_is_named(tmp_path, arguments, named):
    done = run(*arguments, cwd=tmp_path)
    assert done.returncode in (1, 2)
    assert named in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ("max_result = 5", "unknown field `max_result`"),
        ("search_depth = 1_000_000_000_000", "$.search_depth"),
        ("\nmax_results = many", "line 2"),
        ("a = " + "[" * 5000, "recursion"),
    ],
    ids=["unknown", "too large", "syntax", "nested"],
)
def test_a_bad_setting_is_named(tmp_path, written, named):
    (tmp_path / "intently.toml").write_text(written)
    with pytest.raises(InputError, match=r"intently\.toml: ") as refusal:
        Intently(tmp_path)
    assert named in str(refusal.value)


def test_export_stops_quietly_when_its_reader_does(intently):
    intently.record(search_and_clicks("s", "q", "a", "a" * 5000))
    command = [*COMMAND, "export", "--data", intently.installation.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "s"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_busy_port_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        done = run("serve", "--port", port, "--data", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: cannot listen on 127.0.0.1:{port}")


def test_no_worker_outlives_a_killed_server(tmp_path):
    with serving(tmp_path) as server:
        server.process.kill()
        deadline = time.monotonic() + 60
        while server.is_up():
            assert time.monotonic() < deadline, "the port is still served"
            time.sleep(0.05)
