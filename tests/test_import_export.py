import gzip
import json
from pathlib import Path

import pytest

from intently import InputError, Intently
from tests.support import START, exported, order_of, run, search_and_clicks, write_lines

ON = {"time": START + 1, "search": "s1"}
EVERY_KIND = [
    {
        "type": "document",
        "id": "d1",
        "time": START,
        "title": "Käse",
        "fields": {"n": [1, 2.5, None]},
    },
    {
        "type": "search",
        "id": "s1",
        "time": START,
        "user": "ann",
        "session": "tab",
        "query": "R/C boats: 1/10 scale\u2028水星\0",
        "context": "category:toys",
        "results": [{"id": "d1"}, {"id": "d2", "url": "https://example.org/?a=1", "title": "🐆"}],
        "order": ["d2", "d1"],
    },
    {"type": "shown", "id": "e0", **ON, "results": ["d2"], "view": "grouped", "page": 2},
    {"type": "click", "id": "e1", **ON, "result": "d2", "untrusted": True},
    {"type": "dwell", "id": "e2", **ON, "result": "d2", "seconds": 42.5},
    {"type": "survey", "id": "e3", **ON, "ratings": {f"F{n}": n for n in range(1, 11)}},
    {"type": "visit", "id": "e4", **ON, "url": "https://example.org/b", "excerpt": "a\nb"},
    {"type": "conversion", "id": "e5", **ON, "result": "d2", "action": "download"},
]
LINES = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in EVERY_KIND)


def test_export_then_import_then_export_gives_the_same_bytes(intently, tmp_path):
    intently.record(EVERY_KIND)
    intently.rank([{"id": "d1"}], query="now")
    first = run("export", "--data", intently.installation.folder).stdout
    assert [json.loads(line) for line in first.split("\n")[:8]] == EVERY_KIND

    (tmp_path / "log").write_text(first, "utf-8")
    imported = run("import", tmp_path / "log", "--data", tmp_path / "copy")
    assert imported.stdout.startswith("Added 9 events (click 1, conversion 1, document 1,")
    assert run("export", "--data", tmp_path / "copy").stdout == first
    assert intently.import_files(tmp_path / "log").duplicates == 9


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(LINES.encode()),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.strip().encode(),
        json.dumps(EVERY_KIND, indent=2).encode(),
    ],
    ids=["gzip", "windows", "no last newline", "array"],
)
def test_other_ways_to_save_a_log_are_read(intently, tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    assert intently.import_files(tmp_path / "log").rejected == 0
    assert exported(intently) == EVERY_KIND


def test_two_files_with_the_later_first_give_the_same_model(tmp_path):
    ids = list("abcdef")
    events = [e for n in range(30) for e in search_and_clicks(f"s{n}", "q", ids, "e", START + n)]
    early = write_lines(tmp_path / "early", events[:31])  # the cut parts a search from its click
    late = write_lines(tmp_path / "late", events[31:])
    replies = []
    for name, files in {"one": (early, late), "two": (late, early)}.items():
        with Intently(tmp_path / name) as intently:
            intently.import_files(*files)
            intently.learn()
            assert order_of(intently, "q", ids)[0] == "e"
            replies.append(intently.rank([{"id": key} for key in ids], query="q", record=False))
    assert replies[0] == replies[1]


def test_bad_rows_go_to_a_file_with_line_and_reason_and_good_ones_are_kept(intently, tmp_path):
    search, click = map(json.dumps, search_and_clicks("s1", "q", "ab", "b"))
    bad = {
        '{"type": "click", "id": "x", "search": "s1"}': "`result`",
        "not JSON": "malformed",
        click.replace('"b"', '"a"'): "other content",
        '{"type": "document", "id": "d", "fields": {"n": 1%s}}' % ("0" * 30): "$.fields",
        '{"type": "document", "id": "d", "title": "\\ud83d"}': "$.title",
        '{"fields":' * 50_000: "nested too deeply",
    }
    (tmp_path / "log").write_text("\n".join([click, "", *bad, search]))
    done = run("import", tmp_path / "log", "--data", intently.installation.folder)

    assert done.returncode == 1
    assert "log, line 3: Object missing required field `result`" in done.stderr
    listed = Path(done.stderr.partition("6 rejected, listed in ")[2].strip())
    rows = [json.loads(line) for line in listed.read_text().splitlines()]
    assert [(row["line"], row["row"]) for row in rows] == list(enumerate(bad, 3))
    assert [row for row in rows if bad[row["row"]] not in row["error"]] == []
    assert [event["id"] for event in exported(intently)] == ["s1", "s1-1"]


def test_windows_1252_is_never_garbled(intently, tmp_path):
    path = tmp_path / "log"
    line = '{"type": "document", "id": "%s", "title": "%s"}\n'
    path.write_text(line % ("a", "Milch") + line % ("b", "Käse"), "windows-1252")
    [problem] = intently.import_files(path).first_problems
    assert problem.line == 2
    assert "--encoding" in problem.error

    assert intently.import_files(path, encoding="windows-1252").accepted == {"document": 1}
    assert [event["title"] for event in exported(intently)] == ["Milch", "Käse"]


def test_a_cut_off_gzip_file_is_reported(intently, tmp_path):
    (tmp_path / "log.gz").write_bytes(gzip.compress(LINES.encode())[:-20])
    [problem] = intently.import_files(tmp_path / "log.gz").first_problems
    assert "ended before" in problem.error


def test_nothing_is_imported_if_one_file_is_missing(intently, tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        intently.import_files(write_lines(tmp_path / "log", EVERY_KIND), tmp_path / "absent")
    assert exported(intently) == []
