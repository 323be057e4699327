"""An evaluation as tables that fit 80 columns."""

from collections.abc import Sequence
from textwrap import wrap

from intently.cli.output import counted, say
from intently.records.evaluations import Evaluation, Figure, Gain, Measure, Slice

WIDTH = 80
MEASURES: dict[Measure, tuple[str, int]] = {  # the name, and the decimals
    "ndcg": ("NDCG@10", 3),
    "mrr": ("MRR", 3),
    "map": ("MAP", 3),
    "rank_scoring": ("Rank scoring", 1),
    "average_rank": ("Average rank", 2),
    "rank_distance": ("Rank distance", 2),
    "overlap": ("Top-12 overlap", 2),
}


def print_evaluation(found: Evaluation) -> None:
    _paragraph(f"{found.verdict.outcome.capitalize()}. {found.verdict.text}", bold=True)
    say()
    seen = found.coverage
    say(
        f"Learned from {counted(seen.learned_from, 'search')}, replayed {seen.replayed:,}"
        f" and scored {seen.scored:,}."
    )
    for note in found.notes:
        _paragraph(note)
    if found.overall is None:
        return
    levels, gains = [], []
    for measure, (name, places) in MEASURES.items():
        one = found.measures[measure]
        levels.append(
            [name, *(_cell(f, places) for f in (one.engine, one.click_rate, one.intently))]
        )
        if measure not in ("rank_distance", "overlap"):  # they are against the engine already
            gains.append(
                [name, *_test(one.over_engine, places), *_test(one.over_click_rate, places)]
            )
    _table(["± 95% interval", "Engine", "Click rate", "Intently"], levels)
    _table(["Intently less", "Engine", "p", "Click rate", "p"], gains)
    slices = {"All": found.overall}
    if seen.in_own_order and found.in_engine_order:
        slices["In engine order"] = found.in_engine_order
    slices |= {band.capitalize(): some for band, some in found.by_click_entropy.items()}
    _table(
        ["By click entropy", "Searches", "Better", "Worse", "NDCG@10 gain", "p"],
        [[name, *_slice(some)] for name, some in slices.items()],
    )
    if goals := found.goals:
        _table(
            [f"Goals, {counted(goals.searches, 'search')}", "CAP", "Intently's gain", "p"],
            [
                ["No grouping", _cell(goals.ungrouped), *_test(goals.over_ungrouped)],
                ["Random split", _cell(goals.random_split), *_test(goals.over_random_split)],
                ["Intently", _cell(goals.intently), "", ""],
            ],
        )


def _paragraph(text: str, bold: bool = False) -> None:
    for line in wrap(text, WIDTH, break_on_hyphens=False):
        say(line, bold=bold)


def _cell(figure: Figure, places: int = 3, sign: str = "") -> str:
    reach = "" if figure.high is None else f" ± {figure.high - figure.value:.{places}f}"
    return f"{figure.value:{sign}z.{places}f}{reach}"


def _test(gain: Gain, places: int = 3) -> list[str]:
    p = "" if gain.p is None else "<0.001" if gain.p < 0.001 else f"{gain.p:.3f}"
    return [_cell(gain, places, "+"), p]


def _slice(some: Slice) -> list[str]:
    return [
        *(f"{n:,}" for n in (some.searches, some.better, some.worse)),
        *_test(some.ndcg.over_engine),
    ]


def _table(header: list[str], rows: Sequence[list[str]]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(header, *rows, strict=True))
    say()
    for row in (header, *rows):
        cells = [row[0].ljust(first), *map(str.rjust, row[1:], widths)]
        say("   ".join(cells).rstrip(), bold=row is header)
