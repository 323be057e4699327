import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.evaluation.interleaving import team_draft
from intently.evaluation.sequential import running_difference, running_mean
from intently.settings import Holdout, Interleaving
from tests.experiment_runs import first_verdict

both_kinds = pytest.mark.parametrize("setup", [Interleaving(), Holdout(share=0.5)], ids=str)
shares = st.lists(st.floats(0, 1), min_size=1, max_size=30)


@both_kinds
def test_equal_rankers_are_seldom_called_different_though_looked_at_daily(setup):
    verdicts = [first_verdict(seed, setup, 1, 14, 10)[0] for seed in range(100)]
    assert verdicts.count("undecided") >= 95


@both_kinds
def test_a_truly_better_ranker_is_found(setup):
    assert {first_verdict(seed, setup, 0, 40, 200)[0] for seed in range(5)} == {"better"}


def test_the_interval_holds_the_true_difference_at_every_look():
    rng, missed = np.random.default_rng(0), 0
    for _ in range(100):
        first, second = rng.binomial(4, 0.7, 8192) / 4, rng.binomial(1, 0.6, 2048)
        looks = [running_difference(first[: 4 << n], second[: 1 << n]) for n in range(12)]
        missed += not all(look.low <= 0.1 <= look.high for look in looks)
    assert missed <= 5
    assert looks[-1].high - looks[-1].low < 0.11


@given(shares, shares, st.sampled_from([1, 1000]))
def test_an_interval_surrounds_its_estimate(first, second, copies):
    for effect in (running_mean(first * copies), running_difference(first * copies, second)):
        assert -1 <= effect.low <= effect.value + 1e-9
        assert effect.value - 1e-9 <= effect.high <= 1


@given(st.permutations(range(9)), st.lists(st.booleans(), min_size=9, max_size=9))
def test_a_draft_holds_each_result_once_and_opposite_coins_swap_the_teams_places(ours, coins):
    rows, teams = team_draft(ours, range(9), iter(coins))
    _, opposite = team_draft(ours, range(9), (not coin for coin in coins))
    assert sorted(rows) == list(range(9))
    assert opposite == teams.translate(str.maketrans("ie", "ei"))
    for team, order in (("i", ours), ("e", range(9))):
        picks = [row for row, picker in zip(rows, teams, strict=True) if picker == team]
        assert picks == [row for row in order if row in picks]
