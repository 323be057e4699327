from random import Random

import pytest

from intently.records.surveys import NEEDED
from intently.store import summing
from tests.support import START, search_and_clicks

RESULTS = list("abcdefgh")
HOUR = 3_600_000


def searched(name, seconds=None, time=START, result="a", query="bhutan", **about):
    events = search_and_clicks(name, query, RESULTS, [result] if seconds else [], time, **about)
    stay = {"type": "dwell", "id": f"{name}-d", "search": name, "result": result}
    return events + [stay | {"seconds": seconds, "time": time + 2000}] * bool(seconds)


def survey(name, rating):
    ratings = dict.fromkeys(NEEDED, rating)
    return {"type": "survey", "id": f"{name}-s", "search": name, "ratings": ratings}


def estimated(intently, *names):
    return [intently.search_detail(name).satisfaction for name in names]


def is_rising(values):
    return values == sorted(set(values))


def test_longer_reading_is_more_satisfying_even_with_no_users(intently):
    intently.record(search_and_clicks("empty", "q", [], []))
    intently.record([*searched("left"), *searched("glance", 3), *searched("read", 90)])
    assert is_rising(estimated(intently, "empty", "left", "glance", "read"))


def test_without_dwell_a_quick_return_is_worse_than_staying_away(intently):
    intently.record(search_and_clicks("back", "bhutan", RESULTS, ["a"], user="ann"))
    intently.record(searched("next", time=START + 4000, query="bhutan visa", user="ann"))
    intently.record(search_and_clicks("gone", "bhutan", RESULTS, ["a"], user="bob"))
    assert is_rising(estimated(intently, "back", "gone"))


def test_rewording_is_worse_than_moving_on(intently):
    for user, query in (("ann", "bhutan visa"), ("bob", "pizza")):
        intently.record(searched(user, 20, user=user))
        intently.record(searched(f"{user}2", time=START + 30_000, query=query, user=user))
    assert is_rising(estimated(intently, "ann", "bob"))


@pytest.mark.parametrize(
    ("sign", "is_good"),
    [
        ({"type": "rating", "value": 1}, True),
        ({"type": "rating", "value": -1}, False),
        ({"type": "bookmark"}, True),
        ({"type": "conversion"}, True),
    ],
)
def test_what_people_say_or_buy_counts(intently, sign, is_good):
    intently.record([*searched("plain", 20), *searched("s", 20)])
    intently.record(sign | {"id": "e", "search": "s", "result": "a"})
    plain, marked = estimated(intently, "plain", "s")
    assert marked > plain if is_good else marked < plain


def test_one_search_has_the_dashboards_estimate_before_and_after_learning(intently):
    chance, names = Random(1), [f"s{n}" for n in range(100)]
    for n, name in enumerate(names):
        time = START + n // 2 * 40_000
        intently.record(searched(name, chance.choice([0, 4, 80]), time, user="ann"))
        intently.record(searched(f"b{n}", time=time, user="ann", context="bookmarks"))
    before = estimated(intently, *names)
    intently.learn()
    with intently.installation.database.reading() as tx:
        digested = dict(summing.worst_searches(tx, {"first": 0, "last": 10**6}, 1000))
    assert before == estimated(intently, *names) == [digested[name] for name in names]
    intently.record({"type": "conversion", "id": "c", "search": "s5", "result": "a"})
    assert estimated(intently, "s5") > [before[5]]


def surveyed(intently, people, rate):
    events = []
    for n, user in enumerate(people):
        seconds = (2, 200)[n % 2]
        events += searched(f"{user}-{n}", seconds, START + n * HOUR, user=user)
        events.append(survey(f"{user}-{n}", rate(seconds)))
    intently.record([*events, *searched("poor", 2), *searched("good", 200)])
    intently.learn()
    return estimated(intently, "poor", "good")


def test_enough_surveys_calibrate_the_estimate_and_one_person_cannot_swing_it(intently, client):
    plain = surveyed(intently, [], int)
    assert surveyed(intently, ["loud"] * 200, lambda _: 10) == plain
    calibrated = surveyed(intently, map(str, range(60)), lambda seconds: 1 + 3 * (seconds > 2))
    assert calibrated[0] < calibrated[1] < plain[1] - 0.15
    assert surveyed(intently, ["cross"] * 200, lambda _: 10) == pytest.approx(calibrated, abs=0.05)
    basis = client.get("/v1/searches/good").json()["satisfaction_basis"]
    assert basis == "estimated from behaviour, calibrated on 460 surveys"


def test_contrary_surveys_do_not_reverse_the_order(intently):
    assert is_rising(surveyed(intently, map(str, range(80)), lambda s: 10 if s == 2 else 1))
