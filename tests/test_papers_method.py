"""The papers' method, from the measures to goals in a reply."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from pytest import approx

from intently import Intently
from intently.behaviour.feedback import FeedbackSession
from intently.goals.cap import average_precision, risk, score_grouping, voted_average_precision
from intently.goals.kmeans import cosine_kmeans
from intently.goals.pseudo_documents import nearest_centroid, pseudo_document, result_vectors
from intently.records.events import Result
from intently.text.describe import describe
from intently.text.result_set import ResultSet
from tests.grouping import ids_of, meanings, teach
from tests.support import sample_results

CLICKS = [0, 1, 1, 1, 0, 0, 0]


def test_average_precision_of_the_worked_example():
    assert average_precision(CLICKS) == approx(23 / 36)
    assert average_precision([0, 0]) == 0


def test_vap_is_the_ap_of_the_group_with_most_clicks():
    assert voted_average_precision(CLICKS, "aaabbbb") == approx((1 / 2 + 2 / 3) / 2)


def test_vap_takes_the_higher_on_a_tie():
    assert voted_average_precision([0, 1, 1], "aab") == 1


@pytest.mark.parametrize(("groups", "share"), [("abbbaaa", 0), ("aaabbbb", 2 / 3), ("abcdaaa", 1)])
def test_risk_is_the_share_of_click_pairs_that_are_split(groups, share):
    assert risk(CLICKS, groups) == approx(share)


def test_one_click_has_no_risk():
    assert risk([0, 1], "ab") == 0


def test_cap_is_vap_less_the_risk_averaged_over_sessions():
    sessions = [FeedbackSession(list("1234567"), list(clicks)) for clicks in ("234", "1")]
    scores = score_grouping(sessions, {"1": 0, "2": 0, "3": 0})
    first = np.array([23 / 36, 7 / 12, 2 / 3, 7 / 12 * (1 / 3) ** 0.7])
    assert structs.astuple(scores) == approx((first + np.array([1, 1, 0, 1])) / 2)


def weight(clicked, skipped):
    return pseudo_document(np.array(clicked)[:, None], np.array(skipped)[:, None])[0]


@pytest.mark.parametrize(
    ("clicked", "skipped", "expected"),
    [
        pytest.param([0.2, 0.6], [], 0.4, id="the mean without skips"),
        pytest.param([0.2, 0.6], [0.0], 0.8 / 1.5, id="the minimum inside the interval"),
        pytest.param([0.5, 0.6], [0.0], 0.6, id="clipped to the interval"),
        pytest.param([0.2, 0.6], [0.0] * 6, 0.6, id="the end away from low skips"),
        pytest.param([0.2, 0.6], [0.9] * 6, 0.2, id="the end away from high skips"),
        pytest.param([0.2, 0.6], [0.3, 0.5], 0, id="nothing where the intervals nest"),
        pytest.param([0.0, 0.0, 0.3], [0.9] * 8, 0, id="never negative"),
    ],
)
def test_pseudo_document_weight(clicked, skipped, expected):
    assert weight(clicked, skipped) == approx(expected)


@given(st.integers(0, 10_000), st.integers(1, 5), st.integers(1, 12))
def test_pseudo_document_is_the_brute_force_minimum(seed, clicks, skips):
    rng = np.random.default_rng(seed)
    clicked, skipped = rng.random((clicks, 20)) ** 2, rng.random((skips, 20)) ** 2
    for c, s, found in zip(clicked.T, skipped.T, pseudo_document(clicked, skipped), strict=True):
        tried = np.linspace(c.mean() - c.std(), c.mean() + c.std(), 2001)[:, None]
        cost = ((tried - c) ** 2).sum(axis=1) - 0.5 * ((tried - s) ** 2).sum(axis=1)
        nested = (c.mean() - c.std() - s.mean() + s.std()) * (
            c.mean() + c.std() - s.mean() - s.std()
        ) <= 0
        assert found == approx(0 if nested else max(tried[cost.argmin(), 0], 0), abs=1e-3)


def test_a_result_s_vector_counts_the_title_twice_and_drops_stop_words():
    results = [Result("a", url="https://zoo.example/beavers", title="The Otters", snippet="rivers")]
    [vector] = result_vectors(ResultSet("", describe(results)))
    assert sorted(vector[vector > 0]) == approx(np.array([1, 2]) / 5**0.5)


def test_kmeans_goes_by_direction_and_sums_the_weights():
    points = np.array([[1.0, 0], [9, 0], [0, 2], [0, 5]])
    centroids, held = cosine_kmeans(points, np.array([1.0, 2, 1, 0.5]), 5)
    assert sorted(zip(held.tolist(), centroids.tolist(), strict=True)) == [
        (1.5, [0, 1]),
        (3, [1, 0]),
    ]


def test_a_result_that_shares_no_term_joins_no_goal():
    vectors = np.array([[0.1, 0.9, 0], [0, 0, 1]])
    assert nearest_centroid(vectors, np.eye(3)[:2]).tolist() == [1, -1]


@pytest.fixture
def papers(tmp_path):
    with Intently(tmp_path, goal_method="pseudo-documents") as opened:
        yield opened


def teach_three_meanings(intently):
    rng, wanted = Random(0), ["car", "cat", "console"] * 30
    teach(intently, "jaguar", [rng.sample(ids_of("jaguar", meaning), 3) for meaning in wanted])


def test_without_clicks_there_are_no_goals(papers):
    assert papers.rank(sample_results("jaguar"), query="jaguar").goals == []


def test_clicks_give_goals_that_restructure_the_results(papers):
    teach_three_meanings(papers)
    goals = papers.rank(sample_results("jaguar"), query="jaguar").goals
    assert sorted(meanings(goals)) == ["car", "cat", "console"]
    assert sum(len(goal.results) for goal in goals) == 20
    assert [goal.share for goal in goals] == approx([1 / 3] * 3, abs=0.02)


def test_k_is_chosen_by_cap(papers):
    teach_three_meanings(papers)
    report = papers.goals("jaguar")
    assert list(report.cap_by_k) == [1, 2, 3, 4, 5]
    assert max(report.cap_by_k, key=report.cap_by_k.get) == len(report.goals) == 3
    assert report.scores.cap == approx(report.cap_by_k[3])
    assert report.scores.ap == approx(report.cap_by_k[1])
