import json
import os
import signal
import subprocess
import time
from datetime import UTC, datetime
from random import Random

import ir_measures
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from intently import Intently
from intently.errors import InputError
from intently.evaluation.comparing import mean_by_person
from intently.evaluation.scoring import measures_of
from intently.records.measures import Verdict
from intently.store import reports
from tests.support import COMMAND, START, exported, order_of, run, search_and_clicks

IDS = list("abcdef")


def log(clicked, searches=600, people=40, **about):
    """One query, where search `n` has the clicks `clicked(n)`."""
    return [
        event
        for n in range(searches)
        for event in search_and_clicks(
            f"s{n}", "q", IDS, clicked(n), START + n * 60_000, user=f"u{n % people}", **about
        )
    ]


def scratch_folders(intently):
    return list(intently.installation.folder.glob("scratch-*"))


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    with Intently(folder) as intently:
        intently.record(run("simulate", "--searches", 1500, "--users", 50).stdout)
        yield intently


@given(st.lists(st.booleans(), min_size=1, max_size=40).filter(any))
def test_ndcg_mrr_and_map_agree_with_ir_measures(hits):
    order = [f"d{n}" for n in range(len(hits))]
    clicked = {result for result, hit in zip(order, hits, strict=True) if hit}
    names = {"ndcg": ir_measures.nDCG @ 10, "mrr": ir_measures.RR, "map": ir_measures.AP}
    theirs = ir_measures.calc_aggregate(
        names.values(),
        {"q": dict.fromkeys(clicked, 1)},
        {"q": {result: -float(n) for n, result in enumerate(order)}},
    )
    ours = measures_of(order, sorted(order), clicked)
    assert [ours[name] for name in names] == approx([theirs[name] for name in names.values()])


def test_equal_orders_are_rarely_called_different_though_each_persons_searches_are_alike():
    rng, alarms = Random(0), 0
    people = [f"u{n}" for n in range(30) for _ in range(1 + 60 // (n + 1))]
    for _ in range(600):
        leaning = {person: rng.gauss(0, 1) for person in dict.fromkeys(people)}
        gains = [rng.gauss(leaning[person], 1) for person in people]
        alarms += mean_by_person(gains, people, [1] * len(people)).p < 0.05
    assert alarms / 600 < 0.08


def test_intently_is_found_better_on_a_simulated_log_which_stays_as_it_was(simulated):
    before = exported(simulated), order_of(simulated, "jaguar", IDS)
    found = json.loads(run("evaluate", "--json", "--data", simulated.installation.folder).stdout)
    assert found["verdict"]["outcome"] == "better"
    assert "simulated" in found["verdict"]["text"]
    assert str(datetime.now(UTC).year) in found["verdict"]["text"]
    assert found["overall"]["better"] > found["overall"]["worse"]
    assert found["goals"]["over_random_split"]["low"] > 0
    bands = found["by_click_entropy"].values()
    assert sum(band["searches"] for band in bands) == found["coverage"]["scored"]
    assert (exported(simulated), order_of(simulated, "jaguar", IDS)) == before
    assert scratch_folders(simulated) == []
    with simulated.installation.database.reading() as tx:
        assert reports.load(tx, reports.EVALUATION, Verdict) == Verdict(**found["verdict"])


def test_the_table_fits_a_terminal_and_says_when_it_was_cut_short(simulated):
    printed = run("evaluate", "--latest", 40, "--data", simulated.installation.folder).stdout
    for words in ("too little data", "latest 40 searches", "Top-12 overlap", "Random split"):
        assert words in " ".join(printed.split())
    assert max(map(len, printed.splitlines())) <= 80


def test_the_figures_of_a_log_where_everyone_wants_the_fifth_result(intently):
    intently.record(log(lambda n: "e"))
    found = intently.evaluate()
    engine = {name: one.engine.value for name, one in found.measures.items()}
    assert list(engine.values()) == approx([0.38685, 0.2, 0.2, 50, 5, 0, 1], abs=1e-5)
    assert found.measures["rank_distance"].click_rate.value == 4
    assert (found.verdict.outcome, found.overall.better, found.notes) == ("better", 120, [])


def test_a_log_shown_in_our_own_order_never_proves_us_better(intently):
    intently.record(log(lambda n: "e", order=list("eabcdf")))
    found = intently.evaluate()
    assert found.measures["ndcg"].over_engine.low > 0
    assert found.verdict.outcome == "undecided"
    assert "own order" in found.verdict.text


def test_a_crowd_that_changed_its_mind_makes_it_worse(intently):
    later = log(lambda n: "e" if n < 480 else "a", people=600)
    intently.record(later)
    assert intently.evaluate().verdict.outcome == "worse"


def test_a_few_busy_people_are_too_little_data(intently):
    intently.record(log(lambda n: "e", people=1))
    found = intently.evaluate()
    assert (found.verdict.outcome, found.measures["ndcg"].intently.low) == ("undecided", None)


@pytest.mark.parametrize("click_time", [START - 5000, START])
def test_a_search_is_ranked_before_its_clicks_are_told_whatever_their_clock(intently, click_time):
    for n in range(20):
        ids = [f"{key}{n}" for key in IDS]
        search, click = search_and_clicks(f"s{n}", "q", ids, ids[-1:], user="ann")
        intently.record([search, click | {"time": click_time}])
    ranks = intently.evaluate().measures["average_rank"]
    assert (ranks.click_rate.value, ranks.intently.value) == (6, 6)


def test_it_says_what_it_left_out(intently):
    intently.record(log(lambda n: "" if n % 2 else "b", searches=48))
    for name in ("p1", "p2"):
        intently.record(search_and_clicks(name, "q", [], "b", START + 10**8, partial=True))
    found = intently.evaluate()
    assert (found.coverage.scored, found.coverage.partial, found.coverage.without_a_click) == (
        4,
        2,
        4,
    )
    assert len(found.notes) == 2


def test_it_warns_that_searches_with_no_person_may_not_be_independent(intently):
    for n in range(10):
        intently.record(search_and_clicks(f"s{n}", "q", IDS, "b", START + n * 60_000))
    [note] = intently.evaluate().notes
    assert "no user or session: 2 of" in note


@pytest.mark.parametrize(
    ("results", "kept", "scored"),
    [
        ("abab", slice(None), 2),
        ("", slice(None), 0),
        ("xy", slice(None), 0),
        ("ab", slice(1, 2), 0),
    ],
    ids=["repeated results", "no results", "a click on nothing listed", "clicks alone"],
)
def test_an_odd_log_is_undecided(intently, results, kept, scored):
    for n in range(10):
        intently.record(search_and_clicks(f"s{n}", "q", results, "b", START + n * 60_000)[kept])
    found = intently.evaluate()
    assert (found.verdict.outcome, found.coverage.scored) == ("undecided", scored)


def test_an_empty_log_is_undecided_and_a_bad_limit_is_refused(intently):
    done = run("evaluate", "--data", intently.installation.folder)
    assert (done.returncode, done.stdout.split(".")[0]) == (0, "Undecided")
    with pytest.raises(InputError, match="latest"):
        intently.evaluate(latest=0)


def test_the_installations_own_topics_reach_the_replay(intently):
    intently.set_topics(
        taxonomy={"Red": "red", "Blue": "blue"},
        directory=[{"url": "https://red.example", "topic": "Red"}],
    )
    edit = {"type": "edit", "id": "e", "user": "ann", "time": START - 1, "action": "set_topic"}
    results = [
        *({"url": f"https://{key}.example"} for key in "abc"),
        {"url": "https://red.example"},
    ]
    search = search_and_clicks("s", "q", results, ["https://red.example"], user="ann")
    intently.record([edit | {"topic": "Red", "value": 1}, *search])
    assert intently.evaluate().measures["rank_distance"].intently.value > 0


def test_the_scratch_copy_goes_after_a_failure_and_so_does_an_abandoned_one(intently):
    def fail(*_):
        assert len(scratch_folders(intently)) == 1
        raise OSError("full")

    intently.record(log(lambda n: "e", searches=10))
    (abandoned := intently.installation.folder / "scratch-of-evaluate-old").mkdir()
    os.utime(abandoned, (0, 0))
    with pytest.raises(OSError, match="full"):
        intently.evaluate(progress=fail)
    assert scratch_folders(intently) == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_scratch_copy_goes_when_the_command_is_stopped(simulated, ending):
    folder = simulated.installation.folder
    with subprocess.Popen(
        [*COMMAND, "evaluate", "--data", folder],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not list(folder.glob("scratch-*/intently.db-wal")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(ending)
    assert (process.returncode != 0, scratch_folders(simulated)) == (True, [])
