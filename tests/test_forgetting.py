"""Taking one's data away, and erasing it."""

import json
import os
import time
from random import Random

import pytest
from playwright.sync_api import expect

from intently import Intently
from intently.service.forgetting import forget_search
from intently.service.installation import now_ms
from intently.service.learning import is_up_to_date
from intently.service.standing import Standing
from intently.service.understanding import Moment
from intently.store import snapshots
from intently.web.app import create_app
from tests.in_browser import press, search
from tests.support import (
    SAMPLE_CORPUS,
    START,
    exported,
    order_of,
    run,
    search_and_clicks,
    serving,
    write_lines,
)
from tests.visiting import visiting

USER, QUERY, TITLE = "wilhelmina", "zymurgy headaches", "Quixotic remedies"
IDS = list("abcdef")
DAY = 86_400_000


def others():
    return [
        e
        for n in range(400)
        for e in search_and_clicks(f"o{n}", f"q{n % 9}", IDS, "b", user=f"u{n % 50}")
    ]


def theirs():
    own = [{"id": "private", "title": TITLE}]
    before_login = search_and_clicks(
        "anonymous", QUERY, own, ["private"], START - 9000, session="tab"
    )
    searches = [
        search_and_clicks(
            f"{USER}-{n}", QUERY, own, ["private"], START + n, user=USER, session="tab"
        )
        for n in range(150)
    ]
    return [*before_login, *(event for events in searches for event in events)]


def traces(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    words = [word.encode() for word in (USER, "zymurgy", "uixotic")]
    return [(path.name, word) for path in files for word in words if word in path.read_bytes()]


def test_no_byte_of_a_person_is_left_while_a_server_runs(tmp_path):
    folder, events = tmp_path / "data", others() + theirs()
    Random(0).shuffle(events)
    log = write_lines(
        tmp_path / "log",
        [*events, {"type": "search", "user": USER, "query": QUERY}, {"type": "other"}],
    )
    assert run("import", log, "--data", folder).returncode == 1
    run("user", "add", USER, "--data", folder, input="a long password")
    run("learn", "--data", folder)
    with serving(folder) as server:
        asked = {"user": USER, "query": QUERY, "results": [{"id": "new", "title": TITLE}]}
        server.api.post("/v1/rank", json=asked)
        assert len({name for name, _ in traces(folder)}) >= 2

        assert "Erased 303 events" in run("forget", USER, "--data", folder).stdout
        assert traces(folder) == []
        assert server.api.get(f"/v1/profiles/{USER}").json()["topics"] == []
        assert (
            server.api.get("/v1/completions", params={"q": "zy", "user": USER}).json().count(QUERY)
            == 0
        )

        again = run("import", log, "--data", folder)
        assert "302 skipped (erased before)" in again.stdout
        assert traces(folder) == []
        assert '\\"other\\"' in min((folder / "rejected").iterdir()).read_text()

        # The server knew a number for this text, which has been swept since.
        search_id = server.api.post("/v1/rank", json=asked | {"user": "u1"}).json()["search"]
        assert (
            server.api.get(f"/v1/searches/{search_id}").json()["search"]["results"]
            == asked["results"]
        )


def test_everyone_else_is_left_as_if_the_person_had_never_been(intently, tmp_path):
    crowd = [
        e
        for user in (USER, "u1", "u2")
        for e in search_and_clicks(user, "shared words", IDS, "f", user=user)
    ]
    intently.record(others() + theirs() + crowd)
    intently.learn()
    assert "shared words" in intently.complete("shar")
    intently.forget(USER)
    with Intently(tmp_path / "without") as without:
        without.record(others() + crowd[2:])
        without.learn()
        assert exported(intently) == exported(without)
        asked = {"results": [{"id": key} for key in IDS], "query": "shared words", "record": False}
        assert intently.rank(**asked) == without.rank(**asked)
    assert "shared words" not in intently.complete("shar")


def test_old_events_stay_out_however_they_come_and_new_ones_are_taken(intently):
    timeless = {"type": "search", "id": "retried", "user": USER, "results": []}
    intently.record([timeless])
    intently.forget(USER)
    unseen, click, later_click = search_and_clicks("unseen", QUERY, IDS, "ab", user=USER)
    for event in (timeless, click, unseen, later_click):
        assert intently.record(event).rejected == []
    assert exported(intently) == []
    assert (
        intently.record(search_and_clicks("new", "q", IDS, "e", now_ms() + 5, user=USER)).accepted
        == 2
    )
    assert order_of(intently, "q", IDS, user=USER)[0] == "e"


@pytest.mark.parametrize("what", ["the person", "each search"])
def test_the_saved_profile_of_a_long_session_goes_with_the_user_who_joined_it(intently, what):
    own = [{"id": "private", "title": TITLE}]
    for n in range(60):
        intently.record(search_and_clicks(f"s{n}", QUERY, own, ["private"], session="tab"))
    intently.learn()
    intently.record(search_and_clicks("in", "q", IDS, "", START + DAY, user="ann", session="tab"))
    if what == "the person":
        intently.forget("ann")
    else:
        for n in range(60):
            forget_search(intently.installation, f"s{n}")
        intently.learn()
    assert traces(intently.installation.folder) == []


def test_others_go_on_using_a_session_that_an_erased_person_shared(intently):
    log = [
        *search_and_clicks("bobs", "q", IDS, "a", session="kiosk"),
        *search_and_clicks("b", "q", IDS, "", START + DAY, session="kiosk", user="bob"),
        *search_and_clicks("a", QUERY, IDS, "a", now_ms() + DAY, session="kiosk", user=USER),
    ]
    intently.record(log)
    intently.forget(USER)
    assert intently.record(log).accepted == 0
    later = [
        {"type": "bookmark", "id": "m", "search": "bobs", "result": "a", "user": "bob"},
        *search_and_clicks("next", "q", IDS, "", now_ms() + 5, session="kiosk"),
    ]
    assert intently.record(later).accepted == 2
    assert {e["id"] for e in exported(intently)} == {"bobs", "bobs-1", "b", "m", "next"}


def test_a_click_that_waited_for_an_erased_persons_search_goes_when_both_come_again(intently):
    intently.forget(USER)
    events = search_and_clicks("unseen", QUERY, IDS, "a", user=USER)
    intently.record(events[1:])
    assert intently.record(events).duplicates == 2
    assert exported(intently) == []


def test_a_visitor_who_keeps_deleting_cannot_keep_the_server_relearning(indexed, monkeypatch):
    starts = []

    def slow_learn(_):
        starts.append(time.monotonic())
        time.sleep(0.1)
        return True

    with visiting(create_app(indexed)) as guest:
        monkeypatch.setattr("intently.service.schedule.Learner.run", slow_learn)
        while len(starts) < 2:
            assert guest.send("/erase").is_success
            time.sleep(0.05)
        assert starts[1] - starts[0] >= 1


def test_the_api_gives_and_erases_one_persons_data(client, intently):
    kept = search_and_clicks("a/b", "q", IDS, "e", user="team/ann")
    intently.record(
        [*others()[:4], *kept, *search_and_clicks("s", QUERY, IDS, "f", user="team/ann")]
    )
    assert order_of(intently, QUERY, IDS, user="team/ann")[0] == "f"
    assert client.delete("/v1/searches/s").json() == {"events": 2}
    assert client.delete("/v1/searches/s").status_code == 404
    assert order_of(intently, QUERY, IDS, user="team/ann")[0] != "f"
    assert traces(intently.installation.folder) == []
    lines = client.get("/v1/events", params={"user": "team/ann"}).text.splitlines()
    assert list(map(json.loads, lines)) == kept
    assert client.delete("/v1/profiles/team%2Fann").json() == {"events": 2}
    assert len(exported(intently)) == 4


def test_a_visitor_reaches_only_their_own_history(indexed):
    app = create_app(indexed)
    with visiting(app) as guest, visiting(app) as other:
        own, _ = guest.search("jaguar")
        other.search("bass")
        assert other.send("/history", search=own).status_code == 404
        assert "jaguar" not in other.client.get("/download").text + other.open("/history").text()
        other.send("/erase")
    assert [event["query"] for event in exported(indexed) if event["type"] == "search"] == [
        "jaguar"
    ]


def test_a_user_downloads_and_deletes_from_their_profile(page, tmp_path):
    with Intently(folder := tmp_path / "data") as intently:
        intently.index(SAMPLE_CORPUS)
    with serving(folder) as site:
        page.goto(site.url + "/register")
        page.get_by_label("Name").fill(USER)
        page.get_by_label("Password").fill("a long password")
        press(page, "button", "Make my account")
        for query in (QUERY, "jaguar"):
            search(page, site, query)
        press(page, "link", USER)
        press(page, "link", "See or delete your searches")
        press(page, "button", "Delete jaguar")
        expect(page.locator(".list bdi")).to_have_text([QUERY])

        press(page, "link", USER)
        with page.expect_download() as saved:
            page.get_by_role("link", name="Download everything").click()
        assert json.loads(saved.value.path().read_text().splitlines()[0])["query"] == QUERY

        page.get_by_text("Delete everything").click()
        press(page, "button", "Delete all my data")
        expect(page.locator("h1")).to_have_text("Your data is deleted")
        site.api.delete("/v1/profiles/nobody")  # waits for the work, as the page does not
        assert traces(folder) == []


def test_an_erasure_that_was_cut_short_is_finished_by_the_next_learn(intently, monkeypatch):
    intently.record(theirs())
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(
            intently.installation.database,
            "scrub",
            lambda: (_ for _ in ()).throw(KeyboardInterrupt),
        )
        intently.forget(USER)
    assert not is_up_to_date(intently.installation)
    intently.learn()
    assert traces(intently.installation.folder) == []


@pytest.mark.parametrize("days", [None, 30])
def test_only_with_retention_set_do_old_events_go(tmp_path, days):
    old = search_and_clicks("old", QUERY, IDS, "e", now_ms() - 32 * DAY, user="ann")
    recent = search_and_clicks("recent", "q", IDS, "e", now_ms() - 29 * DAY, user="ann")
    choice = {
        "type": "edit",
        "id": "e",
        "time": START,
        "user": "ann",
        "action": "set_site",
        "site": "x.org",
        "rule": "block",
    }
    with Intently(tmp_path / "data", retention_days=days) as intently:
        log = write_lines(tmp_path / "log", [choice, *old, *recent, {"query": QUERY}])
        os.utime(intently.import_files(log).rejected_file, (0, 0))
        assert order_of(intently, QUERY, IDS, user="ann")[0] == "e"
        intently.learn()
        assert exported(intently) == [choice, *([] if days else old), *recent]
        assert bool(traces(tmp_path / "data")) == (not days)
        assert is_up_to_date(intently.installation)


def test_someone_known_only_by_a_session_can_be_erased(intently):
    intently.record(search_and_clicks("s", QUERY, IDS, "e", session="visitor"))
    assert (intently.forget("visitor"), intently.forget("visitor", sessions=True)) == (0, 2)
    assert traces(intently.installation.folder) == []


def test_a_snapshot_taken_before_a_login_is_not_saved_after_it(intently):
    home = intently.installation
    intently.record(search_and_clicks("before", QUERY, IDS, "e", session="visit"))
    standing = Standing("s:visit")
    with home.database.reading() as tx:
        standing.catch_up(moment := Moment(home, tx))
    save = standing.saving()
    intently.rank([], user="ann", session="visit")
    with home.database.writing() as tx:
        save(tx)
        assert snapshots.load(tx, "s:visit", moment.topics.basis) is None
