"""Browsers' histories become one person's searches, trails and dwell."""

import gzip
import shutil
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently import Intently
from intently.logs.formats import FORMATS
from intently.logs.log_file import LogFile
from intently.logs.native import parse_event
from intently.records.imports import ImportOptions
from tests.stand_ins import SearXNG
from tests.support import START, exported

GOOGLE, CAT, DIET = (
    "https://www.google.co.uk/search?q=jaguar+cat",
    "https://cats.example/jaguar",
    "https://cats.example/diet",
)
# The columns that are read, under the browsers' own names.
SCHEMAS = {
    "firefox": """
        PRAGMA journal_mode = wal;
        CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);
        CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, place_id, visit_date, from_visit, visit_type);
        CREATE TABLE moz_places_metadata (place_id, created_at, total_view_time);
        CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, type, fk, parent, title, dateAdded, guid);
    """,
    "chrome": """
        PRAGMA locking_mode = exclusive;
        CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, url, visit_time, from_visit, transition,
            visit_duration DEFAULT 0, opener_visit);
        CREATE TABLE keyword_search_terms (url_id, term);
    """,
}
KINDS = {
    "firefox": {"link": 1, "typed": 2, "hop": 1, "redirect": 6, "frame": 8, "reload": 9},
    "chrome": {"link": 0x3000_0000, "typed": 0x3000_0001, "hop": 0x1000_0000}
    | {"redirect": -0x6000_0000, "frame": 0x3000_0004, "reload": 0x3000_0008},
}


class History:
    """A file that its browser still has open."""

    def __init__(self, path, kind):
        self.path, self.kind = path, kind
        self.database = sqlite3.connect(path, isolation_level=None)
        self.database.executescript("PRAGMA synchronous = off;" + SCHEMAS[kind])
        self.run = self.database.execute
        self.pages = "moz_places" if kind == "firefox" else "urls"

    def visit(self, second, url, source=0, how="link", title=None):
        page = self.run(f"INSERT INTO {self.pages} VALUES (NULL, ?, ?)", (url, title)).lastrowid
        moment = (START + second * 1000 + 11_644_473_600_000 * (self.kind == "chrome")) * 1000
        insert = {
            "firefox": "INSERT INTO moz_historyvisits VALUES (NULL, ?, ?, ?, ?)",
            "chrome": "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, 0, 0)",
        }[self.kind]
        return self.run(insert, (page, moment, source, KINDS[self.kind][how])).lastrowid

    def stay(self, visit, second, seconds):
        if self.kind == "chrome":
            self.run("UPDATE visits SET visit_duration = ? WHERE id = ?", (seconds * 10**6, visit))
        else:
            view = (visit, START + second * 1000 + 300, seconds * 1000)
            self.run("REPLACE INTO moz_places_metadata (rowid, place_id, created_at, total_view_time)"
                     " VALUES (?, ?, ?, ?)", (visit, *view))  # fmt: skip


@pytest.fixture(params=SCHEMAS)
def history(request, tmp_path):
    (tmp_path / "profile").mkdir()
    made = History(tmp_path / "profile" / "history", request.param)
    with closing(made.database):
        yield made


def only(kind):
    return pytest.mark.parametrize("history", [kind], indirect=True)


def story(intently, *kinds):
    events = sorted(exported(intently), key=lambda event: event["time"])
    return [
        (event["type"], event.get("query") or event.get("url") or event.get("seconds"))
        for event in events
        if event["type"] in (kinds or ("search", "click", "visit"))
    ]


def test_a_trail_is_followed_through_redirects_while_the_browser_is_open(
    intently, history, tmp_path, monkeypatch
):
    search = history.visit(0, GOOGLE, how="typed")
    way_out = history.visit(5, "https://www.google.co.uk/url?q=http://cats.example/j", search)
    hop = history.visit(5, "http://cats.example/j", way_out, "hop")
    cat = history.visit(5, CAT, hop, "redirect", "The jaguar, a big cat of the rainforest")
    history.stay(cat, 5, 42)
    history.visit(6, "https://ads.example/", cat, "frame")
    history.visit(50, DIET, history.visit(49, CAT, cat, "reload"))
    history.visit(4000, "https://cats.example/late", cat)
    history.visit(4001, "file:///home/ann/notes.txt", how="typed")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = {path: path.stat().st_mtime_ns for path in history.path.parent.iterdir()}

    [summary] = intently.import_files(history.path, user="ann").files

    assert (summary.format, summary.records, summary.added) == (history.kind, 9, 3)
    assert story(intently) == [("search", "jaguar cat"), ("click", CAT), ("visit", DIET)]
    assert story(intently, "dwell") == [("dwell", 42)]
    assert {event["user"] for event in exported(intently)} == {"ann"}
    assert before == {path: path.stat().st_mtime_ns for path in history.path.parent.iterdir()}
    assert not list(scratch.iterdir())
    assert intently.profile("ann", time=START + 10**7).topics


def test_a_page_opened_in_the_browser_is_known_when_a_source_finds_it(history, tmp_path):
    links = [f"http://www.site{n}.example/page/" for n in range(4)]
    history.stay(history.visit(5, links[3] + "?utm_source=x", history.visit(0, GOOGLE)), 5, 42)
    with (
        SearXNG([{"url": link, "title": "A page"} for link in links]) as web,
        Intently(tmp_path / "data", sources=[web.source]) as intently,
    ):
        intently.import_files(history.path, user="ann")
        _, *acts = exported(intently)
        found = {result.url: result for result in intently.search("jaguar cat", user="ann").results}
    assert [act["result"] for act in acts] == [found[links[3]].id] * 2
    assert "repeat" in [reason.signal for reason in found[links[3]].why]


def test_a_click_that_is_stored_under_its_whole_link_is_not_added_again(
    intently, history, tmp_path
):
    history.visit(5, link := "http://www.cats.example/jaguar/", history.visit(0, GOOGLE))
    with Intently(tmp_path / "other") as other:
        other.import_files(history.path, user="ann")
        search, click = exported(other)
    intently.record([search, click | {"result": link}])
    summary = intently.import_files(history.path, user="ann")
    assert (summary.accepted, summary.rejected) == ({}, 0)


def test_a_history_that_has_grown_adds_only_what_is_new(intently, history):
    cat = history.visit(5, CAT, history.visit(0, GOOGLE), title="(2) Jaguar")
    intently.import_files(history.path, user="ann")
    assert intently.import_files(history.path, user="ann").accepted == {}
    history.visit(50, DIET, cat)
    history.run(f"UPDATE {history.pages} SET title = '(3) Jaguar' WHERE id = 2")
    for seconds, new in ((20, {"dwell": 1, "visit": 1}), (45, {"dwell": 1})):
        history.stay(cat, 5, seconds)
        summary = intently.import_files(history.path, user="ann")
        assert (summary.accepted, summary.rejected) == (new, 0)


def test_a_page_whose_title_has_changed_is_not_rejected(intently, history):
    history.visit(5, CAT, history.visit(0, GOOGLE), title="Jaguar")
    intently.import_files(history.path, user="ann")
    history.run(f"UPDATE {history.pages} SET title = 'Jaguars' WHERE id = 2")
    summary = intently.import_files(history.path, user="ann")
    assert (summary.rejected, story(intently, "search")) == (0, [("search", "jaguar cat")])


def test_searches_are_known_by_their_addresses(intently, history):
    links = [
        "https://duckduckgo.com/?t=ffab&q=one",
        "https://www.amazon.de/s?k=two",
        "https://www.youtube.com/results?search_query=three",
        "https://en.wikipedia.org/w/index.php?search=four",
        "https://shop.example/catalogsearch/result/?q=five",
        "https://shop.example/catalogsearch/result/?q=five&page=2",
        "https://x.example/status/1?s=20",
        "https://www.google.com/maps?q=home",
    ]
    for second, link in enumerate(links):
        history.visit(second, link, how="typed")
    intently.import_files(history.path, user="ann")
    assert [query for _, query in story(intently)] == ["one", "two", "three", "four", "five"]


@pytest.mark.parametrize(
    ("link", "kept"),
    [
        ("https://ann:hunter2@a.example/p?id=7&access_token=x#id_token=y", "https://a.example/p?id=7"),
        ("https://a.example/p;jsessionid=AB12?code=x&t=9f8e7d6c5b4a39281706f5e4", "https://a.example/p"),
        ("https://a.example/reset-password/9f8e7d6c5b4a39281706", "https://a.example/reset-password/"),
        ("https://a.example/in?next=%2Fp%3Ftoken%3Dx&v=dQw4w9WgXcQ", "https://a.example/in?v=dQw4w9WgXcQ"),
    ],
)  # fmt: skip
def test_secrets_in_links_are_not_kept(intently, history, link, kept):
    history.visit(5, link, history.visit(0, GOOGLE), title=link)
    intently.import_files(history.path, user="ann")
    _, click = exported(intently)
    assert (click["url"], click["result"], click.get("title")) == (kept, kept.rstrip("/"), None)


def test_a_history_needs_a_user_and_a_broken_one_says_so(intently, history, tmp_path):
    assert "--user" in intently.import_files(history.path).first_problems[0].error
    (broken := tmp_path / "broken").write_bytes(history.path.read_bytes()[:50] + b"x" * 5000)
    assert "browser's history" in intently.import_files(broken, user="ann").first_problems[0].error


def test_a_gzipped_history_with_its_padding_is_read(intently, history, tmp_path):
    history.visit(0, GOOGLE)
    history.database.close()
    packed = tmp_path / "history.gz"
    packed.write_bytes(gzip.compress(history.path.read_bytes() + bytes(5_000_000)))
    assert intently.import_files(packed, user="ann").accepted == {"search": 1}


@only("chrome")
def test_chrome_knows_its_own_engines_and_which_tab_opened_another(intently, history):
    search = history.visit(0, "https://wiki.example/look/jaguar", how="typed")
    history.run("INSERT INTO keyword_search_terms VALUES (1, 'Jaguar')")
    history.visit(500, CAT)
    history.run("UPDATE visits SET opener_visit = ? WHERE id = 2", [search])
    intently.import_files(history.path, user="ann")
    assert story(intently) == [("search", "Jaguar"), ("click", CAT)]


@only("firefox")
def test_an_older_firefox_gives_dwell_from_gaps_and_its_bookmarks(intently, history):
    history.run("DROP TABLE moz_places_metadata")
    history.visit(50, DIET, history.visit(5, CAT, history.visit(0, GOOGLE)))
    history.run(
        "INSERT INTO moz_bookmarks VALUES (4, 2, NULL, 1, 'tags', 0, 'tags________'),"
        " (7, 2, NULL, 4, 'a tag', 0, 'a'), (8, 1, 2, 7, NULL, 0, 'b'), (9, 1, 2, 3, 'Cat', ?, 'c')",
        [START * 1000],
    )
    assert intently.import_files(history.path, user="ann").accepted["bookmark"] == 1
    assert story(intently, "dwell") == [("dwell", 45)]
    assert [mark.title for mark in intently.profile("ann").bookmarks] == ["Cat"]


TEXT = st.text(st.characters(codec="utf-8"))
LINKS = st.sampled_from([GOOGLE, CAT, CAT + "x" * 3000, GOOGLE + "x" * 3000, None, b"\xff", 7])
VISITS = st.tuples(
    st.integers(0, 4000) | st.integers(-(10**12), 10**12),
    LINKS | TEXT.map(GOOGLE.__add__) | TEXT.map(CAT.__add__) | TEXT,
    st.integers(0, 6),
    st.sampled_from(list(KINDS["chrome"])),
    st.none() | TEXT | st.binary(),
)


@given(st.sampled_from(list(SCHEMAS)), st.lists(VISITS, max_size=8))
def test_every_visit_has_one_fate_and_only_valid_events(tmp_path_factory, kind, visits):
    history = History(tmp_path_factory.mktemp("any") / "history", kind)
    with closing(history.database):
        for visit in [(0, GOOGLE), *visits]:
            history.visit(*visit)
    records = list(FORMATS[kind].read(LogFile(history.path, ImportOptions(user="ann"))))
    assert len(records) == len(visits) + 1
    for record in records:
        assert sum(map(bool, (record.events, record.error, record.skipped))) == 1
        assert all(parse_event(msgspec.json.encode(event)) == event for event in record.events)


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/cat")
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        links = "<a href=/moved>cat</a> <a href=/diet>diet</a> <a href=/car rel=noreferrer>car</a>"
        self.wfile.write(f"<title>Page {self.path}</title>{links}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_real_chromiums_history_imports_while_it_is_open_and_after(
    intently, browser, site, tmp_path
):
    path = tmp_path / "profile" / "Default" / "History"
    expected = [("search", "jaguar")]
    expected += [("click", f"{site}/cat"), ("visit", f"{site}/diet"), ("click", f"{site}/car")]
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    launch = browser.browser_type.launch_persistent_context
    with launch(tmp_path / "profile", executable_path=program) as context:
        page = context.new_page()
        for names in (["cat", "diet"], ["car"]):
            page.goto(f"{site}/search?q=jaguar")
            for name in names:
                page.click(f"text={name}")
                page.wait_for_url(f"{site}/{name}")
        deadline = time.monotonic() + 40  # Chromium commits about every ten seconds
        while story(intently) != expected and time.monotonic() < deadline:
            time.sleep(0.5)
            intently.import_files(path, user="ann")
        assert story(intently) == expected
    summary = intently.import_files(path, user="ann")
    assert (summary.files[0].format, summary.rejected) == ("chrome", 0)
    assert story(intently) == expected
    assert story(intently, "dwell")
    assert "Page /cat" in [event.get("title") for event in exported(intently)]
