"""Simulated experiments, looked at daily. Run as a module, it measures the rates in the docs."""

from collections import defaultdict
from random import Random
from statistics import fmean, median

from intently.evaluation.interleaving import team_draft, winner
from intently.evaluation.verdicts import judge
from intently.settings import Holdout, Interleaving

RESULTS, MOST_SEARCHES = 6, 200


def one_search(rng, setup, arm, eagerness, noise):
    """Each ranker sees the results' appeal through its own noise: the engine's is 1."""
    appeal = [rng.random() ** 3 for _ in range(RESULTS)]
    ours, engines = (
        sorted(range(RESULTS), key=lambda row: blur * rng.random() - appeal[row])
        for blur in (noise * 2, 2)
    )
    shown = engines if arm == "engine" else ours
    if isinstance(setup, Interleaving):
        shown, teams = team_draft(ours, engines, iter(lambda: rng.random() < 0.5, None))
    # The lower a place, the less it is looked at.
    clicks = [n for n, row in enumerate(shown) if rng.random() < eagerness * appeal[row] / (n + 1)]
    return winner(teams, clicks) if isinstance(setup, Interleaving) else bool(clicks)


def first_verdict(seed, setup, noise, days, people_a_day):
    """The first that is not undecided, and its day."""
    rng, outcomes = Random(seed), defaultdict(list)
    for day in range(1, days + 1):
        for _ in range(people_a_day):
            arm = "interleaved"
            if isinstance(setup, Holdout):
                arm = "engine" if rng.random() < setup.share else "intently"
            searches, eagerness = (
                min(int(rng.paretovariate(1.2)), MOST_SEARCHES),
                rng.uniform(0.3, 1),
            )
            outcomes[arm].append(
                fmean(one_search(rng, setup, arm, eagerness, noise) for _ in range(searches))
            )
        if (outcome := judge(setup, outcomes)[0].outcome) != "undecided":
            return outcome, day
    return "undecided", None


if __name__ == "__main__":
    for setup in (Interleaving(), Holdout(share=0.5)):
        for noise, runs in ((1, 200), (0.25, 50)):
            found = [first_verdict(seed, setup, noise, 30, 50) for seed in range(runs)]
            called = {
                word: sum(outcome == word for outcome, _ in found) for word in ("better", "worse")
            }
            days = [day for _, day in found if day]
            print(
                setup, f"noise {noise}, {runs} runs:", called, "median day", days and median(days)
            )
