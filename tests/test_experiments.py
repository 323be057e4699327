import json
import time
from random import Random

import pytest
from litestar.testing import TestClient

from intently import InputError, Intently
from intently.web.app import create_app
from tests.support import SAMPLE_CORPUS, START, exported, run, sample_results

DAY = 86_400_000
INTERLEAVING = {"kind": "interleaving"}
HOLDOUT = {"kind": "holdout", "share": 0.5}
ALL_HELD_OUT = {"kind": "holdout", "share": 1 - 1e-12}
RESULTS = [{"id": f"d{n}", "url": f"https://site{n}.example/"} for n in range(8)]
IDS = [result["id"] for result in RESULTS]


@pytest.fixture
def running(tmp_path, monkeypatch):
    """Opens the one data folder with an experiment. A fixed key makes the lots repeatable."""
    monkeypatch.setattr("intently.service.ranker.secret", lambda *_: "seed")
    return lambda setup: Intently(tmp_path / "data", experiment=setup)


def ids(reply):
    return [result.id for result in reply.results]


def click(intently, reply, result):
    intently.record(
        {
            "type": "click",
            "id": f"{reply.search}-{result}",
            "search": reply.search,
            "result": result,
        }
    )


def favour(intently, site, **who):
    edit = {"type": "edit", "action": "set_site", "site": f"site{site}.example", "rule": "raise"}
    intently.record(edit | who | {"id": f"raise {who}", "time": START - DAY})


def search_for(intently, wanted, when=START, **who):
    """A person who looks at the top two only."""
    reply = intently.rank(RESULTS, query="q", time=when, **who)
    if wanted in ids(reply)[:2]:
        click(intently, reply, wanted)
    return reply


@pytest.mark.parametrize("setup", [INTERLEAVING, HOLDOUT])
def test_a_better_order_is_found_and_reported_everywhere(running, setup, tmp_path):
    with running(setup) as intently:
        for n in range(40):
            favour(intently, 7, user=f"u{n}")
            search_for(intently, "d7", user=f"u{n}")
        report = intently.experiment()
        assert (report.verdict.outcome, report.searches, report.is_running) == ("better", 40, True)
        assert 0 < report.effect.low <= report.effect.value <= report.effect.high
        with TestClient(create_app(intently), base_url="http://127.0.0.1") as client:
            assert client.get("/v1/experiment").status_code == 401
            answer = client.get(
                "/v1/experiment", headers={"Authorization": "Bearer key-for-the-tests"}
            )
        assert answer.json()["verdict"]["text"] == report.verdict.text
    data, page = tmp_path / "data", tmp_path / "report.html"
    ended = json.loads(run("experiment", "--json", "--data", data).stdout)
    assert ended == answer.json() | {"is_running": False}
    if setup is HOLDOUT:
        assert "Intently is better" in run("experiment", "--data", data).stdout
        run("report", page, "--first", "2001-01-01", "--last", "2001-01-02", "--data", data)
        assert report.verdict.text in page.read_text("utf-8")


def test_a_worse_order_is_called_worse(running):
    with running(INTERLEAVING) as intently:
        for n in range(20):
            favour(intently, 7, user=f"u{n}")
            search_for(intently, "d0", user=f"u{n}")
        assert intently.experiment().verdict.outcome == "worse"


def test_one_heavy_user_and_a_crowd_of_visitors_decide_nothing(running):
    with running(INTERLEAVING) as intently:
        favour(intently, 7, user="heavy")
        for n in range(30):
            search_for(intently, "d7", START + n, user="heavy")
            favour(intently, 7, session=f"s{n}")
            assert search_for(intently, "d7", session=f"s{n}").arm is None
        report = intently.experiment()
    assert (report.verdict.outcome, report.people["intently"]) == ("undecided", 1)
    assert f"about {report.more_people} more people" in report.verdict.text


def test_a_person_counts_once_their_days_are_over_and_then_never_changes(running):
    with running(INTERLEAVING | {"days": 2}) as intently:
        for user in ("old", "new"):
            favour(intently, 7, user=user)
        search_for(intently, "d7", user="old")
        search_for(intently, "d7", int(time.time() * 1000) - DAY, user="new")
        for n in range(3):
            search_for(intently, "d0", START + 2 * DAY + n, user="old")
        report = intently.experiment()
    assert (report.people, report.waiting) == ({"intently": 1, "engine": 0, "neither": 0}, 1)


def test_a_list_that_was_shown_in_another_order_is_a_draw(running):
    with running(INTERLEAVING) as intently:
        favour(intently, 7, user="u")
        reply = search_for(intently, "d7", user="u")
        intently.record(
            {"type": "shown", "id": "v", "search": reply.search, "results": ids(reply)[::-1]}
        )
        assert intently.experiment().people["neither"] == 1


@pytest.mark.parametrize("setup", [INTERLEAVING, ALL_HELD_OUT])
def test_blocks_and_pins_hold_and_nothing_else_is_given_as_a_reason(running, setup):
    with running(setup) as intently:
        rules = {1: "block", 5: "pin", 7: "raise"}
        intently.edit_profile(
            "u",
            *(
                {"action": "set_site", "site": f"site{n}.example", "rule": r}
                for n, r in rules.items()
            ),
        )
        reply = intently.rank(RESULTS, query="q", user="u")
        trial = intently.search_detail(reply.search).search.experiment
    assert [[why.signal for why in result.why] for result in reply.results] == [["pin"]] + [[]] * 6
    scores = [result.score for result in reply.results]
    assert scores == sorted(scores, reverse=True)
    if setup is INTERLEAVING:
        teams = dict(zip(ids(reply), trial.teams, strict=True))
        assert (teams["d5"], teams["d7"], teams["d0"], "d1" in teams) == ("-", "i", "e", False)
    else:
        assert ids(reply) == ["d5", "d0", "d2", "d3", "d4", "d6", "d7"]


@pytest.mark.parametrize(
    "options", [{"record": False}, {"as_group": "Science"}, {"personalize": False}, {"user": None}]
)
def test_some_requests_take_no_part(running, options):
    with running(ALL_HELD_OUT) as intently:
        reply = intently.rank(sample_results("jaguar"), query="jaguar", **{"user": "u"} | options)
        assert (reply.arm, bool(reply.goals), intently.experiment().searches) == (None, True, 0)


def test_the_split_keeps_to_its_share_survives_a_restart_and_is_new_for_a_new_name(running):
    def held_out(setup):
        with running(setup) as intently:
            assert intently.experiment().searches in (0, 150)
            arms = [intently.rank(RESULTS[:2], user=f"u{n}").arm for n in range(150)]
            return {
                n for n, arm in enumerate(arms) if arm == "engine"
            }, intently.experiment().searches

    first, _ = held_out({"kind": "holdout"})
    assert 15 < len(first) < 45
    assert held_out({"kind": "holdout"}) == (first, 300)
    other, searches = held_out({"kind": "holdout", "name": "again"})
    assert (len(other & first) < 15, searches) == (True, 150)


def test_a_visitor_who_logs_in_stays_counted_in_the_arm_that_they_had(running):
    with running(HOLDOUT | {"visitors": True}) as intently:
        arms = [search_for(intently, "d0", session=f"s{n}").arm for n in range(10)]
        for n in range(10):
            arms.append(search_for(intently, "d0", START + 1, session=f"s{n}", user=f"u{n}").arm)
        assert intently.experiment().people == {
            arm: arms.count(arm) for arm in ("intently", "engine")
        }


@pytest.mark.parametrize("setup", [INTERLEAVING, ALL_HELD_OUT])
def test_our_own_page_shows_a_plain_list_in_every_view_of_the_search(running, setup):
    with running(setup | {"visitors": True}) as intently:
        intently.index(SAMPLE_CORPUS)
        with TestClient(create_app(intently), base_url="http://127.0.0.1") as client:
            first = client.get("/search?q=jaguar").text
            [search] = [event for event in exported(intently) if event["type"] == "search"]
            again = client.get(f"/search?q=jaguar&view=grouped&s={search['id']}").text
    for page in (first, again):
        assert 'data-intently-view="flat"' in page
        assert "Meanings" not in page
        assert ">Grouped<" not in page
        assert 'aria-current="true">Flat<' in page


def test_the_arm_with_intently_as_usual_is_offered_groups(running):
    with running(HOLDOUT | {"share": 1e-12, "visitors": True}) as intently:
        intently.index(SAMPLE_CORPUS)
        with TestClient(create_app(intently), base_url="http://127.0.0.1") as client:
            assert 'aria-current="true">Grouped<' in client.get("/search?q=jaguar").text
        assert intently.experiment().searches == 1


def test_the_latest_of_two_experiments_on_one_day_is_reported(running):
    for time_of_day, name in enumerate("abcdef"):
        with running(INTERLEAVING | {"name": name}) as intently:
            search_for(intently, "d0", START + time_of_day, user="u")
        with running(None) as intently:
            assert intently.experiment().setup.name == name


@pytest.mark.parametrize(("format", "name"), [("native", "log.jsonl"), ("parquet", "log.parquet")])
def test_an_experiment_survives_export_and_import(running, tmp_path, format, name):
    with running(INTERLEAVING) as intently, Intently(tmp_path / "copy") as copy:
        for n in range(5):
            favour(intently, 7, user=f"u{n}")
            search_for(intently, Random(n).choice(["d0", "d7"]), user=f"u{n}")
        intently.export_file(tmp_path / name, format=format)
        copy.import_files(tmp_path / name)
        assert exported(copy) == exported(intently)
        assert copy.experiment().effect == intently.experiment().effect is not None


@pytest.mark.parametrize(
    "setup", ["on", {"kind": "ab"}, HOLDOUT | {"share": 1}, INTERLEAVING | {"share": 0.5}]
)
def test_a_bad_set_up_is_refused(running, setup):
    with pytest.raises(InputError, match="experiment"):
        running(setup)


def test_with_no_experiment_the_report_says_how_to_start_one(intently):
    report = intently.experiment()
    assert report.setup is None
    assert "`experiment`" in report.verdict.text
