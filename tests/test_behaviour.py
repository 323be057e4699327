"""Feedback sessions, click counts, position bias, kinds of query, and the evaluation aids."""

from itertools import islice
from random import Random

import numpy as np
import pytest
from pytest import approx

from benchmarks.senses import adjusted_rand_index, simulate_clicks
from intently.behaviour.episodes import Episode
from intently.behaviour.feedback import FeedbackSession, feedback_sessions, votes
from intently.behaviour.position_bias import ASSUMED_RATES, PositionCounts
from intently.behaviour.query_kind import click_entropy, query_kind
from intently.behaviour.tally import tally_clicks
from intently.goals.learning import usable_sessions
from intently.records.events import Click, Result, Search, Shown


def search(name="s", **about):
    return Search(id=name, time=0, results=[Result(key) for key in "abcd"], **about)


def click(result, time):
    return Click(id=f"c{time}", time=time * 10**12, search="s", result=result)


def screen(results, page=1):
    return Shown(id=results, time=0, search="s", page=page, results=list(results))


def sessions(*clicks, shown="abcd", **about):
    return [FeedbackSession(list(shown), list(c), n, **about) for n, c in enumerate(clicks)]


def test_a_session_runs_down_to_the_lowest_click():
    [session] = sessions("4232", shown="1234567")
    assert session.vector() == [0, 1, 1, 1, 0, 0, 0]
    assert session.examined() == list("1234")


def test_a_session_without_clicks_examined_nothing():
    assert sessions("")[0].examined() == []


def test_clicks_are_in_time_order_and_only_on_listed_results():
    episode = Episode.of(search(), [click("a", 3), click("z", 2), click("c", 1), click("c", 4)])
    assert episode.clicks() == ["c", "a", "c"]


@pytest.mark.parametrize(
    ("order", "interactions", "shown"),
    [
        pytest.param(None, [], "abcd", id="the engine's order"),
        pytest.param(list("dcba"), [], "dcba", id="our order"),
        pytest.param(list("dcba"), [screen("bz")], "b", id="the screen"),
        pytest.param(None, [screen("ab", 2), screen("dc")], "dcab", id="pages in order"),
        pytest.param(None, [screen("ad"), screen("abd")], "abd", id="unfolded, counted once"),
        pytest.param(None, [screen("a"), click("c", 1)], "ac", id="a click was seen"),
    ],
)
def test_what_was_shown(order, interactions, shown):
    assert Episode.of(search(order=order), interactions).shown() == list(shown)


def test_each_person_has_one_vote():
    searches = [search("1", user="ann"), search("2", user="ann"), search("3"), search("4")]
    found = feedback_sessions([Episode.of(one, []) for one in searches], anonymous_weight=20)
    assert votes(found) == [0.5, 0.5, 1, 1]


def test_anonymous_browsers_share_a_capped_weight():
    searches = [search(str(n), session=str(n), untrusted=True) for n in range(8)]
    searches.append(search(user="ann", untrusted=True))
    found = feedback_sessions([Episode.of(one, []) for one in searches], anonymous_weight=2)
    assert votes(found) == [0.25] * 8 + [1]


def test_one_person_adds_one_click_however_often_they_click():
    eager = [FeedbackSession(["a", "b"], ["b", "b"], person=9)] * 50
    tally = tally_clicks(eager + sessions("a", "a", shown="ab"))
    assert (tally.results, tally.clicks, tally.views) == (["a", "b"], [2, 1], [3, 3])


def test_one_person_cannot_crowd_others_out_of_learning():
    eager = [FeedbackSession(["a"], ["a"], person=9)] * 2000
    assert [s.person for s in usable_sessions(sessions("a", "") + eager)] == [9] * 5 + [0]


def test_position_bias_starts_as_assumed():
    assert PositionCounts().usual_rates() == approx(ASSUMED_RATES)


def test_position_bias_follows_clicks_but_never_rises_down_the_list():
    counts = PositionCounts()
    counts.add(tally_clicks(sessions(*"aaaaaacccd" * 300)))
    rates = counts.usual_rates()
    assert rates[:4] == approx([0.6, 0.15, 0.15, 0.1], abs=0.01)
    assert (np.diff(rates) <= 0).all()


@pytest.mark.parametrize(("clicks", "bits"), [([7, 0], 0), ([3, 3], 1), ([2, 1, 1], 1.5)])
def test_click_entropy(clicks, bits):
    assert click_entropy(clicks) == approx(bits)


@pytest.mark.parametrize(
    ("clicked", "kind"),
    [
        (sessions("a", "a", "b"), "navigational"),
        (sessions("a", "b"), "informational"),
        (sessions("ab", "ac", "ad", "a"), "informational"),
        (sessions("a", "a", converted=True), "transactional"),
    ],
)
def test_kind_of_query(clicked, kind):
    assert query_kind(clicked, tally_clicks(clicked).clicks) == kind


@pytest.mark.parametrize(
    ("found", "index"), [("yyxx", 1), ("xxyz", 4 / 7), ("xxxx", 0), ("xyxy", -0.5)]
)
def test_adjusted_rand_index(found, index):
    assert adjusted_rand_index("aabb", found) == approx(index)


def test_simulated_searchers_are_repeatable_and_mostly_keep_to_one_meaning():
    meaning = {f"{letter}{n}": letter for n in range(5) for letter in "ab"}
    first, second = (
        list(islice(simulate_clicks(list(meaning), meaning, Random(1)), 300)) for _ in range(2)
    )
    assert first == second
    several = [clicks for clicks in first if len(clicks) > 1]
    pure = [clicks for clicks in several if len(set(map(meaning.get, clicks))) == 1]
    assert len(pure) > 0.8 * len(several) > 80
