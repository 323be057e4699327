"""An experiment's verdict. Each person gives one value, once, however much they search."""

from collections.abc import Mapping, Sequence
from math import ceil

from intently.evaluation.sequential import running_difference, running_mean
from intently.records.experiments import Effect
from intently.records.measures import Verdict
from intently.settings import Experiment, Interleaving

FARTHEST_GUESS = 100  # times the people so far

# By arm, each person's mean outcome.
Outcomes = Mapping[str, Sequence[float]]
# How many people count, the effect, and both in words.
_Finding = tuple[dict[str, int], Effect | None, str]


def judge(
    setup: Experiment, outcomes: Outcomes
) -> tuple[Verdict, dict[str, int], Effect | None, int | None]:
    """The verdict, the people who count, the effect, and how many more people it may take."""
    people, effect, text = (_votes if isinstance(setup, Interleaving) else _arms)(outcomes)
    if effect is None:
        who = "" if setup.visitors else " Only searches with a `user` take part."
        wait = f"A person counts {setup.days + 1} days after their first search in it."
        return Verdict("undecided", f"{text} {wait}{who}"), people, None, None
    if effect.low > 0 or effect.high < 0:
        return Verdict("better" if effect.low > 0 else "worse", text), people, effect, None
    more = _more_people(effect, sum(map(len, outcomes.values())))
    outlook = (
        f"If the difference is real, about {more:,} more people should settle it."
        if more
        else "So far the two are too close to say how many more people it would take."
    )
    return Verdict("undecided", f"{text} That could be chance. {outlook}"), people, effect, more


def _votes(outcomes: Outcomes) -> _Finding:
    leanings = outcomes.get("interleaved", ())
    votes = [float(leaning > 0) for leaning in leanings if leaning]
    ours = int(sum(votes))
    people = {"intently": ours, "engine": len(votes) - ours, "neither": len(leanings) - len(votes)}
    if not votes:
        return people, None, "The interleaving experiment has no one's preference to count yet."
    share = running_mean(votes)
    text = (
        f"With the two orders interleaved, {ours:,} of the {len(votes):,} people with a preference"
        f" chose Intently's: {share.value:.0%} (95% interval {share.low:.0%} to {share.high:.0%})."
    )
    return people, Effect(share.value - 0.5, share.low - 0.5, share.high - 0.5), text


def _arms(outcomes: Outcomes) -> _Finding:
    # To whole percents, which keeps the distinct values few.
    ours, held = ([round(x, 2) for x in outcomes.get(arm, ())] for arm in ("intently", "engine"))
    people = {"intently": len(ours), "engine": len(held)}
    if not (ours and held):
        return people, None, "The holdout experiment has no one to count in one of its arms yet."
    effect = running_difference(ours, held)
    text = (
        f"People with Intently ({len(ours):,}) succeeded in {sum(ours) / len(ours):.0%} of their"
        f" searches, and those held out ({len(held):,}) in {sum(held) / len(held):.0%}:"
        f" {100 * effect.value:+.1f} points"
        f" (95% interval {100 * effect.low:+.1f} to {100 * effect.high:+.1f})."
    )
    return people, effect, text


def _more_people(effect: Effect, so_far: int) -> int | None:
    """An interval narrows about as the root of the count. To two figures."""
    reach = effect.value - effect.low if effect.value > 0 else effect.high - effect.value
    if reach**2 >= FARTHEST_GUESS * effect.value**2:
        return None
    more = max(ceil(so_far * ((reach / effect.value) ** 2 - 1)), 1)
    return round(more, 2 - len(str(more)))
