import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently.behaviour.release import Mechanism
from intently.errors import InputError, IntentlyError
from intently.records.exports import Budget
from tests.support import run, search_and_clicks

SHARP = {"epsilon": 20, "per_person": 1}  # nearly no noise, and an item needs two or three people


def crowd(query, people, clicked="", who="user"):
    return [
        event
        for n in range(people)
        for event in search_and_clicks(f"{query}{n}", query, "abc", clicked, **{who: f"{query}{n}"})
    ]


def items(release):
    return [(item.query, item.result) for item in release.items]


def test_frequent_items_are_released_normalised_and_sorted(intently, tmp_path):
    intently.record(
        crowd("Zebra  CROSSING", 300, "b") + crowd("=cat", 200) + crowd("secret", 1, "a")
    )
    done = run("publish", "--data", tmp_path / "data")
    rows = [line.split(",") for line in done.stdout.splitlines()]
    assert rows[0] == ["query", "result", "people"]
    assert [row[:2] for row in rows[1:]] == [
        ["'=cat", ""],
        ["zebra crossing", ""],
        ["zebra crossing", "b"],
    ]
    assert [int(row[2]) for row in rows[1:]] == pytest.approx([200, 300, 300], abs=80)
    assert "Released 2 queries and 1 query-click pair" in done.stderr
    assert "ε = 1, δ = " in done.stderr


def test_counts_carry_fresh_noise(intently):
    intently.record(crowd("cat", 200))
    assert len({intently.publish().items[0].people for _ in range(10)}) > 1


def test_a_small_log_releases_nothing_says_so_and_still_spends(intently, tmp_path):
    intently.record(crowd("cat", 2))
    needed = intently.publish(epsilon=0.5).people_needed
    done = run("publish", "--epsilon", 0.5, "--data", tmp_path / "data")
    assert (done.returncode, done.stdout.split()) == (0, ["query,result,people"])
    assert "too small to release anything" in done.stderr
    assert f"about {needed} people" in done.stderr
    assert "in 2 releases: ε = 1," in done.stderr


def test_a_dry_run_and_a_bad_path_spend_nothing(intently, tmp_path):
    intently.record(crowd("cat", 200))
    done = run("publish", "--output", tmp_path / "absent" / "out", "--data", tmp_path / "data")
    assert (done.returncode, "cannot be written" in done.stderr) == (1, True)
    intently.publish(dry_run=True)
    release = intently.publish(dry_run=True)
    assert (release.items, release.spent.releases) == ([], 0)


def test_a_person_counts_once_for_their_commonest_query_and_click_alone(intently):
    for user in map(str, range(20)):
        for n, (query, clicked) in enumerate([("dog", "ccc"), ("cat", "ab"), ("cat", "b")]):
            intently.record(search_and_clicks(f"{user}/{n}", query, "abc", clicked, user=user))
    release = intently.publish(**SHARP)
    assert items(release) == [("cat", ""), ("cat", "b")]
    assert [item.people for item in release.items] == pytest.approx([20, 20], abs=2)


def test_searches_of_no_one_are_left_out_and_sessions_can_be(intently):
    intently.record(
        crowd("cat", 20) + crowd("dog", 20, who="session") + crowd("owl", 20, who="context")
    )
    assert items(intently.publish(**SHARP)) == [("cat", ""), ("dog", "")]
    assert items(intently.publish(users_only=True, **SHARP)) == [("cat", "")]


def test_other_peoples_clicks_cannot_carry_one_persons_query_out(intently):
    search, *clicks = search_and_clicks("s", "secret", "a", "a" * 30, user="ann")
    intently.record([search, *(click | {"user": click["id"]} for click in clicks)])
    assert intently.publish(**SHARP).items == []


@settings(max_examples=20)
@given(st.floats(0.01, 20), st.floats(1e-12, 1e-3), st.integers(1, 100))
def test_the_guarantee_is_within_any_budget(epsilon, delta, per_person):
    mechanism = Mechanism(Budget(epsilon, delta, per_person))
    assert epsilon * 0.999 < mechanism.epsilon <= epsilon
    assert 0 < mechanism.delta <= delta


def test_one_persons_items_get_out_no_more_often_than_delta_says():
    mechanism = Mechanism(Budget(epsilon=16, delta=1e-3, per_person=1))
    people = 10_000  # each with two items of their own
    released = mechanism.release(((str(n), ""), 1) for n in range(2 * people))
    assert len(released) <= people * mechanism.delta + 25


@pytest.mark.parametrize(
    "options",
    [{"epsilon": 0}, {"epsilon": float("nan")}, {"delta": 0}, {"delta": 0.5}, {"per_person": 0}],
)
def test_a_bad_budget_is_named(intently, options):
    with pytest.raises(InputError, match=next(iter(options))):
        intently.publish(**options)


def test_without_the_extra_the_message_names_it(intently, monkeypatch):
    monkeypatch.setitem(sys.modules, "opendp.prelude", None)
    with pytest.raises(IntentlyError, match=r"pip install .*\[publish\]"):
        intently.publish()
