"""LambdaMART: when it is adopted, and what it then does."""

import lightgbm
import numpy as np
import pytest

from intently import Intently
from intently.ranking.forest import Trees, read_forest
from intently.ranking.signals import FAMILIES, SIGNALS
from intently.ranking.training import PARAMETERS
from intently.service import people, standing
from tests.shop_log import by_brand, by_position, by_stars, product, shop_log
from tests.support import START

# The last has the best stars, and the one before it the best brand.
UNSEEN = [
    product(*one) for one in [("a", 2, "B"), ("b", 2, "C"), ("brand", 2, "A"), ("stars", 4.9, "D")]
]


def ranked(intently, results=UNSEEN, **options):
    later = START + 1000 * 60_000
    return intently.rank(results, query="new", record=False, time=later, **options).results


def trial_on(intently, events):
    assert intently.record(events).accepted == len(events)
    return intently.learn().ranker


@pytest.fixture(scope="module")
def starred(tmp_path_factory):
    with Intently(tmp_path_factory.mktemp("starred")) as intently:
        yield intently, trial_on(intently, shop_log(by_stars))


def test_a_numeric_field_that_predicts_clicks_is_used_by_itself(starred):
    intently, trial = starred
    assert trial.adopted
    assert trial.learned_ndcg > trial.fusion_ndcg + 0.05
    first = ranked(intently, user="u1")[0]
    assert (first.id, first.original_rank, first.why[0].signal) == ("stars", 4, "fields")


def test_a_category_that_predicts_clicks_is_used_by_itself(intently):
    assert trial_on(intently, shop_log(by_brand)).adopted
    assert ranked(intently, user="u1")[0].id == "brand"


@pytest.mark.parametrize("who", [{}, {"user": "stranger"}, {"user": "u1", "personalize": False}])
def test_an_unknown_user_on_an_unknown_query_gets_the_engines_order(starred, who):
    assert [r.original_rank for r in ranked(starred[0], **who)] == [1, 2, 3, 4]


def test_odd_fields_are_ranked_like_any_other(starred):
    odd = [1e308, -1e308, 2**63 - 1, "many", None, True, [], ["A", "B"]]
    results = [product(str(n), value, value) for n, value in enumerate(odd)] + [{"id": "bare"}]
    chances = [result.relevance for result in ranked(starred[0], results, user="u1")]
    assert len(chances) == 9
    assert all(0 <= chance <= 1 for chance in chances)


def test_it_is_not_adopted_on_noise(intently):
    trial = trial_on(intently, shop_log(by_position))
    assert (trial.adopted, trial.held_out) == (False, 128)


def test_it_is_not_tried_on_thin_data(intently):
    trial = trial_on(intently, shop_log(by_stars, searches=300))
    assert (trial.adopted, trial.verdict) == (False, "it needs 625 searches with a click")


@pytest.mark.parametrize(
    "shape",
    [
        {"result": lambda name, *_: {"id": name}, "users": 0},
        {"result": lambda name, *_: {"id": name[-1]}, "queries": 1},
        {"result": lambda name, *_: product(name, 3, "A") | {"title": "A kettle"}},
    ],
    ids=["no text or users", "one query", "constant fields"],
)
def test_a_bare_log_is_tried_all_the_same(intently, shape):
    trial = trial_on(intently, shop_log(by_position, 650, **shape))
    assert trial.held_out == 104
    assert 0.5 < trial.learned_ndcg < 1
    assert len(ranked(intently, user="u1")) == 4


def test_the_trees_credits_add_up_to_lightgbms_prediction():
    random = np.random.default_rng(0)
    values = random.standard_normal((4000, SIGNALS)).astype(np.float32)
    clicked = values[:, FAMILIES["crowd"]] * values[:, FAMILIES["fields"]].clip(0) > 0.3
    booster = lightgbm.train(PARAMETERS, lightgbm.Dataset(values, clicked, group=[10] * 400), 30)
    credits = Trees(read_forest(booster.dump_model()["tree_info"])).credits(values.T.copy())
    predicted = booster.predict(values)
    assert np.ptp(predicted) > 1
    assert np.ptp(credits.sum(axis=0) - predicted) < 1e-3
    assert {list(FAMILIES)[n] for n in credits.std(axis=1).argsort()[-2:]} == {"crowd", "fields"}


def test_people_who_drop_out_of_memory_are_ranked_alike_from_their_snapshots(tmp_path, monkeypatch):
    def relevances(intently):
        return [r.relevance for n in range(8) for r in ranked(intently, user=f"u{n}")]

    with Intently(tmp_path) as intently:
        assert trial_on(intently, shop_log(by_brand)).adopted
        expected = relevances(intently)
    monkeypatch.setattr(people, "CACHED_BYTES", 0)
    monkeypatch.setattr(standing, "judge", None)  # their judgments were saved too
    with Intently(tmp_path) as intently:
        assert relevances(intently) == relevances(intently) == expected
    assert expected[:4] != expected[4:8]
