"""Completions and related queries."""

from collections import Counter
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently import Intently
from intently.behaviour import related as relations
from tests.support import START, search_and_clicks

PEOPLE = ("ann", "bob", "cy")
numbers = count()


def ask(intently, query, users=PEOPLE, results="ab", clicked="", time=START, **about):
    events = []
    for user in users:
        who = {"user": user} if user else {}
        events += search_and_clicks(
            f"s{next(numbers)}", query, results, clicked, time, **who, **about
        )
    assert not intently.record(events).rejected


def related(intently, query, **options):
    return intently.search(query, record=False, group=False, **options).related


def test_own_queries_come_first_then_the_crowds_then_words(intently):
    ask(intently, "jaguar speed")
    ask(intently, "jaguar price", [*PEOPLE, "di"])
    ask(intently, "Jaguar  XJ6", ["eve"])
    ask(intently, "jaguar cubs", ["eve"], time=START + 1)
    intently.learn()
    own, crowd = ["jaguar cubs", "Jaguar XJ6"], ["jaguar price", "jaguar speed"]
    assert intently.complete("JAG", user="eve")[:5] == [*own, *crowd, "jaguar"]
    assert intently.complete("jaguar ", user="fay") == crowd
    assert intently.complete("", user="eve") == own
    assert intently.complete("") == []


def test_a_new_installation_completes_the_last_word(intently):
    assert intently.complete("big eleph")[0] == "big elephant"
    assert len(intently.complete("co")) == 8


@pytest.mark.parametrize(
    "others",
    [
        [{"user": "ann"}] * 9 + [{"user": "bob"}],
        [{"user": "ann"}] + [{"session": f"v{n}", "untrusted": True} for n in range(9)],
        [{"user": "ann"}] + [{}] * 9,
        [{"user": "ann"}, {}, {"session": "v", "untrusted": True}],
        [{"session": "v"}, {"user": "ann", "session": "v"}, {"user": "bob"}],
    ],
)
def test_a_query_stays_private_until_three_people_have_asked_it(intently, others):
    for about in others:
        ask(intently, "zq secret", [None], **about)
    intently.learn()
    assert intently.complete("zq", user="eve") == []
    ask(intently, "zq secret", [None], session="sent with the key")
    intently.learn()
    assert intently.complete("zq", user="eve") == ["zq secret"]


def test_one_person_cannot_swing_the_order(intently):
    ask(intently, "zq spam", [*PEOPLE, *["ann"] * 50])
    ask(intently, "zq wanted", [*PEOPLE, "di"])
    intently.learn()
    assert intently.complete("zq") == ["zq wanted", "zq spam"]


def test_queries_that_found_nothing_are_not_suggested(intently):
    ask(intently, "zq nothing", results="")
    intently.learn()
    assert intently.complete("zq", user="ann") == []


def test_contexts_stay_apart(intently):
    ask(intently, "zq shoes", clicked="a", context="shop")
    ask(intently, "zq boots", clicked="a", time=START + 1)
    intently.learn()
    assert intently.complete("zq", user="ann", context="shop") == ["zq shoes"]
    assert intently.complete("zq", user="ann") == ["zq boots"]
    assert related(intently, "zq shoes", context="shop") == related(intently, "zq boots") == []


def test_a_reset_and_a_pause_hide_own_queries(intently):
    for n, action in enumerate(["reset", "pause", "resume", None]):
        ask(intently, f"zq {n}", ["ann"], time=START + 2 * n)
        edit = {"type": "edit", "id": f"e{n}", "user": "ann", "action": action}
        intently.record([edit | {"time": START + 2 * n + 1}] if action else [])
    assert intently.complete("zq", user="ann") == ["zq 3", "zq 1"]


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    people = Counter({f"0{n:b}".replace("1", "é"): 3 + n * 7 % 5 for n in range(200)})
    with Intently(tmp_path_factory.mktemp("busy")) as intently:
        for query, many in people.items():
            ask(intently, query, map(str, range(many)))
        intently.learn()
        yield intently, people


@given(typed=st.text("0é", max_size=7).map("0".__add__))
def test_completions_are_the_commonest_however_many_queries_fit(busy, typed):
    intently, people = busy
    fitting = [query for query in people if query.startswith(typed)]
    assert intently.complete(typed) == sorted(fitting, key=lambda q: (-people[q], q))[:8]


@given(typed=st.text(max_size=30))
def test_any_text_can_be_completed_and_searched(busy, typed):
    intently, _ = busy
    assert len(intently.complete(typed, user="0")) <= 8
    assert intently.search(typed + " x", record=False).correction is None


def test_queries_that_lead_to_one_result_are_related(intently):
    ask(intently, "sofa", clicked="a")
    ask(intently, "couch", ["di", "eve", "fay"], clicked="a")
    ask(intently, "lamp", ["gus", "hal", "ivy"], clicked="b")
    ask(intently, "lamp", ["gus"] * 9, clicked="a")
    ask(intently, "my own settee", ["jo", "kim"], clicked="a")
    intently.learn()
    assert (related(intently, "Sofa"), related(intently, "couch")) == (["couch"], ["sofa"])


def test_what_three_people_tried_next_is_related(intently):
    ask(intently, "sofa")
    ask(intently, "sofa bed", time=START + 30_000)
    ask(intently, "weather", time=START + 3_600_000)
    for n in range(9):
        for step, query in enumerate(["sofa", "weather"]):
            ask(intently, query, [None], time=START + step, session=f"v{n}", untrusted=True)
    intently.learn()
    assert (related(intently, "sofa"), related(intently, "sofa bed")) == (["sofa bed"], [])


def test_a_log_too_large_to_hold_keeps_its_commonest_and_latest(intently, monkeypatch):
    monkeypatch.setattr(relations, "MOST_QUERIES", 4)
    monkeypatch.setattr(relations, "MOST_STEPS", 16)
    for n in range(20):
        ask(intently, f"old {n}", time=n)
    ask(intently, "sofa", [*PEOPLE, "di"])
    ask(intently, "sofa bed", [*PEOPLE, "di"], time=START + 1)
    intently.learn()
    assert related(intently, "sofa") == ["sofa bed"]


def test_the_log_comes_before_goals_and_goals_before_the_engines(indexed):
    ask(indexed, "jaguar")
    ask(indexed, "big cats", time=START + 1)
    indexed.learn()
    reply = indexed.search("jaguar")
    assert reply.related == ["big cats", *(goal.query for goal in reply.goals)]
    offered = ["Jaguar", "BIG cats", *"abcdefgh"]
    with_engines = indexed.installation.suggester.related("jaguar", None, reply.goals, offered)
    assert with_engines == [*reply.related, *"abcdefgh"][:8]


def test_completions_over_http_need_the_key(intently, client):
    ask(intently, "zq <b>", ["ann"])
    assert client.get("/v1/completions?q=zq&user=ann").json() == ["zq <b>"]
    assert client.get("/v1/completions?q=zq&user=").json() == []
    assert client.get("/v1/completions", params={"q": "a" * 2001}).status_code == 400
    assert client.get("/v1/completions?q=zq", headers={"Authorization": ""}).status_code == 401
