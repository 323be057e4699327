"""What a replay shows, and what it cannot."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, get_args

from intently.evaluation.answer import LEAST_CLICKED_SEARCHES, SIGNIFICANT
from intently.evaluation.comparing import by_click_entropy, compare, goal_scores, slice_of
from intently.evaluation.scoring import NO_ONE, Scored
from intently.records.evaluations import Coverage, Evaluation, Measure, Slice
from intently.records.measures import Verdict

LEAST_PEOPLE = 10
_NEEDS = f"{LEAST_CLICKED_SEARCHES} searches with a click, from {LEAST_PEOPLE} people"


def findings(rows: Sequence[Scored], coverage: Coverage, today: date) -> Evaluation:
    overall, fair = slice_of(rows), slice_of([row for row in rows if not row.in_own_order])
    return Evaluation(
        _verdict(overall, fair, coverage, today),
        _notes(coverage, sum(row.person.startswith(NO_ONE) for row in rows)),
        coverage,
        {measure: compare(rows, measure) for measure in get_args(Measure) if rows},
        overall,
        fair,
        by_click_entropy(rows),
        goal_scores(rows),
    )


def _is_enough(some: Slice) -> bool:
    return some.searches >= LEAST_CLICKED_SEARCHES and some.people >= LEAST_PEOPLE


def _outcome(some: Slice) -> Literal["better", "worse", "undecided"]:
    gain = some.ndcg.over_engine
    if not _is_enough(some) or gain.p is None or gain.p >= SIGNIFICANT:
        return "undecided"
    return "better" if gain.value > 0 else "worse"


def _verdict(overall: Slice | None, fair: Slice | None, coverage: Coverage, today: date) -> Verdict:
    replay = f"A replay of the {'simulated ' * coverage.is_simulated}log on {today}"
    if overall is None or not _is_enough(overall):
        had = f"{overall.searches:,} from {overall.people:,}" if overall else "none"
        return Verdict(
            "undecided", f"{replay} had too little data. It needs {_NEEDS}, and had {had}."
        )

    def figures(some: Slice) -> str:
        ours, theirs = some.ndcg.intently.value, some.ndcg.engine.value
        where = " shown in the engine's order" * (some.searches < overall.searches)
        return (
            f"{replay} gave Intently an NDCG@10 of {ours:.3f} against the engine's {theirs:.3f},"
            f" over {some.searches:,} searches{where}."
        )

    # Clicks favour the order that was shown: our own can convict Intently, but not acquit it.
    if _outcome(overall) == "worse":
        return Verdict("worse", figures(overall))
    if fair and _outcome(fair) == "better":
        return Verdict("better", figures(fair))
    doubt = "The difference could be chance."
    if _outcome(overall) == "better" and coverage.in_own_order:
        doubt = (
            f"But {coverage.in_own_order:,} were shown in Intently's own order, which flatters it."
        )
    return Verdict("undecided", f"{figures(overall)} {doubt}")


def _notes(seen: Coverage, unowned: int) -> list[str]:
    simulated = (
        "The log holds simulated searches. They were made so that personal interests matter,"
        " so a win on them shows only that the tooling works."
    )
    own_order = (
        f"Shown in Intently's own order: {seen.in_own_order:,} of the scored searches. People click"
        " what comes first, so these flatter Intently. A live experiment is the fair test."
    )
    no_one = (
        f"With no user or session: {unowned:,} of the scored searches. Each counts as a person,"
        " so if a few people made them, the intervals and the verdict are too sure."
    )
    notes = {
        simulated: seen.is_simulated,
        f"Only the latest {seen.replayed:,} searches were replayed, to bound the time.": seen.is_capped,
        own_order: seen.in_own_order,
        no_one: unowned,
        f"Left out, with no click: {seen.without_a_click:,}.": seen.without_a_click,
        f"Left out, as partial searches know only their clicks: {seen.partial:,}.": seen.partial,
    }
    return [note for note, applies in notes.items() if applies]
