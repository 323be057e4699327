"""Access logs become searches, clicks and trails, and no address is kept."""

import gzip
from datetime import UTC, datetime, timedelta
from urllib.parse import quote_plus

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.logs import access_log, following
from intently.logs.log_file import LogFile
from intently.logs.native import parse_event
from intently.records.imports import ImportOptions
from tests.support import exported

SITE, ADDRESS = "https://shop.example", "203.0.113.7"
AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
MIDNIGHT = datetime(2026, 3, 4, tzinfo=UTC)
SEARCH = "/search?q=jaguar+cat"


def hit(second, target, referrer="-", who=f"{ADDRESS} - -", agent=AGENT, status=200, verb="GET"):
    time = f"{MIDNIGHT + timedelta(seconds=second):%d/%b/%Y:%H:%M:%S %z}"
    referrer = SITE + referrer if referrer.startswith("/") else referrer
    return f'{who} [{time}] "{verb} {target} HTTP/1.1" {status} 512 "{referrer}" "{agent}"\n'


VISIT = [hit(-20, SEARCH), hit(5, "/cats/jaguar", SEARCH), hit(60, "/cats/diet", "/cats/jaguar")]


@pytest.fixture
def load(intently, tmp_path):
    def load(lines, **options):
        (path := tmp_path / "access.log").write_text("".join(lines), "utf-8")
        return intently.import_files(path, **options).files[0]

    return load


def story(intently):
    events = sorted(exported(intently), key=lambda event: event["time"])
    return [(event["type"], event.get("query") or event["url"]) for event in events]


def test_a_search_its_click_and_its_trail_are_read(intently, load):
    summary = load(VISIT, site="shop.example")
    search, click, visit = exported(intently)
    assert (summary.format, summary.added) == ("access-log", 3)
    assert (search["query"], search["partial"], search["results"]) == ("jaguar cat", True, [])
    assert search["time"] == MIDNIGHT.timestamp() * 1000 - 20_000
    assert (click["type"], click["url"]) == ("click", f"{SITE}/cats/jaguar")
    assert (visit["url"], visit["referrer"]) == (f"{SITE}/cats/diet", click["url"])
    assert click["search"] == visit["search"] == search["id"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (hit(0, SEARCH, agent="Mozilla/5.0 (compatible; Googlebot/2.1)"), "robot"),
        (hit(0, SEARCH, agent="curl/8.5.0"), "robot"),
        (hit(0, "/app.CSS?v=2", SEARCH), "asset"),
        (hit(0, "/suggest?q=jag", SEARCH), "asset"),
        (hit(0, "/api/basket", SEARCH), "asset"),
        (hit(0, "/gone", SEARCH, status=404), "error"),
        (hit(0, "/old", SEARCH, status=301), "redirect or part of a page"),
        (hit(0, "/basket", SEARCH, verb="POST"), "not a GET"),
        (hit(0, SEARCH + "&page=2", SEARCH), "later page or reload"),
        (hit(0, "/a", "https://www.google.com" + SEARCH), "not reached from a search"),
        (hit(0, "/a", "https://other.example/?q=cat"), "not reached from a search"),
        (hit(1900, "/a", SEARCH), "not reached from a search"),
    ],
)
@pytest.mark.parametrize("site", ["", SITE])
def test_what_is_no_search_or_click_is_skipped_with_its_reason(load, line, reason, site):
    summary = load([*VISIT[:2], line], site=site)
    assert (summary.added, summary.skipped) == (2, {reason: 1})


def test_later_pages_belong_to_the_search_until_it_has_been_idle(intently, load):
    second_page = SEARCH + "&page=2"
    load([hit(0, SEARCH), hit(1500, second_page), hit(3000, "/a", second_page), hit(6000, SEARCH)])
    assert story(intently) == [("search", "jaguar cat"), ("click", "/a"), ("search", "jaguar cat")]


def test_a_result_that_carries_the_query_is_a_click(intently, load):
    load([VISIT[0], hit(5, "/a?q=jaguar+cat", SEARCH), hit(9, "/b", "/a?q=jaguar+cat")])
    assert [kind for kind, _ in story(intently)] == ["search", "click", "visit"]


def test_the_parameter_can_be_named(intently, load):
    load([hit(0, "/?q=node/1"), hit(1, "/?f%5Bwort%5D=Katze")], query_parameters=["f[wort]"])
    assert story(intently) == [("search", "Katze")]


@pytest.mark.parametrize(
    "line",
    [
        hit(0, r"/?q=\"caf\xc3\xa9\"", agent=r"Mozilla/5.0 \"x\""),
        hit(0, r"/?q=\x22caf\xC3\xA9\x22", who="2001:db8::7 - -"),
        hit(0, "/?q=%22caf%C3%A9%22", who=f"shop.example:443 {ADDRESS} - -"),
        hit(0, "/?q=%22café%22", who=f"{ADDRESS}, 192.0.2.1 - -").replace("\n", ' "-" 0.012\r\n'),
        hit(3600, "/?q=%22caf%C3%A9%22", agent="Mozilla/5.0 (CUBOT X30)").replace("+0000", "+0100"),
    ],
)
def test_each_servers_spelling_gives_the_same_search(intently, load, line):
    load([line])
    [search] = exported(intently)
    assert (search["query"], search["time"]) == ('"café"', MIDNIGHT.timestamp() * 1000)


def test_a_virtual_host_names_the_site(intently, load):
    load([f"shop.example:443 {line}" for line in VISIT[:2]] + [f"blog.example:443 {VISIT[2]}"])
    assert story(intently) == [("search", "jaguar cat"), ("click", f"{SITE}/cats/jaguar")]


def test_the_common_format_gives_searches_and_says_so(intently, load):
    summary = load([line.partition(" 512")[0] + " 512\n" for line in VISIT])
    assert story(intently) == [("search", "jaguar cat")]
    assert "searches only" in summary.notes[-1]


def test_visitors_are_told_apart_and_a_login_names_the_user(intently, load):
    lines = [hit(0, SEARCH), hit(1, SEARCH, agent="Safari"), hit(2, SEARCH, who="::1 - ann lee")]
    load(lines)
    events = exported(intently)
    assert len({event["session"] for event in events}) == 3
    assert [event.get("user") for event in events] == [None, None, "ann lee"]


def test_no_address_or_token_reaches_the_data_folder(intently, load, tmp_path):
    bad = [VISIT[0][:-30] + "\n", VISIT[0].replace("Mar", "Mxr"), hit(0, "/?q=caf%E9")]
    own = hit(9, f"/where?ip={ADDRESS}&token=hunter2", SEARCH)
    summary = load([*VISIT, own, *bad, hit(0, "/?q=" + "a" * 2001)])
    assert (summary.added, summary.rejected) == (4, 4)
    kept = b"".join(path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file())
    for cause in (b"neither the combined", b"not a date", b"--encoding", b"over 2,000"):
        assert cause in kept
    assert ADDRESS.encode() not in kept and b"hunter2" not in kept


def test_a_log_that_has_grown_adds_only_what_is_new(load):
    load(VISIT[:2])
    summary = load([*VISIT, hit(70, "/?s=lynx", who=f"{ADDRESS} - ann")])
    assert (summary.added, summary.repeated, summary.rejected) == (2, 2, 0)
    assert load(VISIT).repeated == 3


@pytest.mark.parametrize("site", ["", SITE])
@pytest.mark.parametrize("step", [1, -1])
def test_a_click_finds_its_search_in_the_file_before(intently, tmp_path, step, site):
    older, newer = tmp_path / "access.log.1.gz", tmp_path / "access.log"
    older.write_bytes(gzip.compress(VISIT[0].encode()))
    newer.write_text(VISIT[1])
    summary = intently.import_files(*[older, newer][::step], site=site)
    assert (summary.accepted, summary.rejected) == ({"search": 1, "click": 1}, 0)
    search, click = exported(intently)
    assert click["search"] == search["id"]


def test_only_the_latest_pages_are_remembered(load, monkeypatch):
    monkeypatch.setattr(following, "REMEMBERED_PAGES", 2)
    others = [hit(9, f"/?q={n}") for n in range(2)]
    assert load([*VISIT[:2], *others, VISIT[2]]).skipped == {"not reached from a search": 1}


def records(folder, text):
    (path := folder.getbasetemp() / "property.log").write_text(text, "utf-8")
    return list(access_log.read(LogFile(path, ImportOptions(site=SITE), b"key")))


LETTERS = st.characters(codec="utf-8", exclude_characters="\0\r\n")


@given(st.text(LETTERS, min_size=1).filter(str.split))
def test_any_query_comes_back_as_it_was_typed(tmp_path_factory, query):
    target = f"/search?page=1&q={quote_plus(query)}"
    found = records(tmp_path_factory, hit(0, target) + hit(1, "/a", target))
    [search], [click] = (record.events for record in found)
    assert (search.query, click.search) == (" ".join(query.split()), search.id)


@given(st.integers(0, 190), st.integers(0, 9), st.text(LETTERS) | st.sampled_from('"\\[ %'))
def test_a_damaged_line_has_one_fate_and_only_valid_events(tmp_path_factory, at, cut, noise):
    found = records(tmp_path_factory, VISIT[0] + VISIT[1][:at] + noise + VISIT[1][at + cut :])
    assert len(found) == 2
    for record in found:
        assert sum(map(bool, (record.events, record.error, record.skipped))) == 1
        assert ADDRESS not in repr(record)
        assert all(parse_event(msgspec.json.encode(event)) == event for event in record.events)
