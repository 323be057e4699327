"""What each family of signals adds to the order, by NDCG@10 on the latest fifth of a log.

    python benchmarks/ranking.py EVENTS.jsonl[.gz]...

Searches are replayed with only what was known at their time. The learned ranker is trained again
without each family. The log needs at least 625 searches with a click.
"""

import argparse
from collections.abc import Iterable, Sequence
from itertools import pairwise
from tempfile import TemporaryDirectory

import numpy as np
from msgspec import structs

from intently import Intently
from intently.evaluation.click_rate import ClickRate
from intently.ranking.fusion import Fusion
from intently.ranking.signals import FAMILIES, SIGNALS, Signal
from intently.ranking.training import HELD_OUT_SHARE, Example, fit, ndcg, ndcg_by, scores_under
from intently.records.events import Event, Search
from intently.records.models import TasteModel
from intently.service.query_history import QueryHistory
from intently.service.replay import Window, click_share, replay
from intently.service.understanding import Moment
from intently.store import reading
from intently.text.arrays import Floats


def replayed(intently: Intently) -> tuple[list[Example], TasteModel | None]:
    home, window = intently.installation, Window()
    with home.database.reading() as tx:
        for key in reading.query_keys(tx):
            window.add(key, click_share(QueryHistory.of(home, tx, key)))
        return replay(home, Moment(home, tx), window)


def by_click_rate(events: Iterable[Event], examples: Sequence[Example]) -> Floats:
    wanted = {example.search: example for example in examples}
    baseline, scores = ClickRate(), dict[str, float]()
    for event in events:
        if isinstance(event, Search) and (example := wanted.get(event.id)):
            rates = baseline.rates(event, example.results)
            scores[event.id] = ndcg_by(np.array(rates), example.clicked)
        baseline.see(event)
    return np.array([scores[example.search] for example in examples])


def without(rows: slice, examples: Sequence[Example]) -> list[Example]:
    kept = np.ones((SIGNALS, 1), np.float32)
    kept[rows] = 0
    return [structs.replace(example, values=example.values * kept) for example in examples]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("logs", nargs="+")
    with TemporaryDirectory() as folder, Intently(folder) as intently:
        intently.import_files(*parser.parse_args().logs)
        examples, taste = replayed(intently)
        if taste is None:
            parser.error("the log has too few searches with a click")
        cut = round(len(examples) * (1 - HELD_OUT_SHARE))
        held_out = examples[cut:]
        click_rate = by_click_rate(intently.export(), held_out)

    def learned(some: Sequence[Example]) -> Floats:
        return scores_under(Fusion(fit(some[:cut], taste)), some[cut:])

    shown = np.array([ndcg(e.clicked) for e in held_out])
    repeats = [
        ndcg_by(e.values[Signal.REPEATS] + e.values[Signal.CLICKED], e.clicked) for e in held_out
    ]
    rows = {
        "The order shown": shown,
        "Click rate": click_rate,
        "Repeat clicks alone": np.array(repeats),
        "CombSUM": scores_under(Fusion(), held_out),
        "LambdaMART": learned(examples),
    }
    for family, (first, end) in zip(FAMILIES, pairwise([*FAMILIES.values(), SIGNALS]), strict=True):
        if any(example.values[first:end].any() for example in examples):
            rows[f"LambdaMART without {family}"] = learned(without(slice(first, end), examples))
    print(f"{len(held_out)} held-out searches\n")
    print(
        "| Order | NDCG@10 | Less LambdaMART's, ± its standard error | Better, worse than shown |"
    )
    print("|---|---|---|---|")
    for name, scores in rows.items():
        gaps = scores - rows["LambdaMART"]
        gap = f"{gaps.mean():+.3f} ± {gaps.std() / len(gaps) ** 0.5:.3f}"
        print(
            f"| {name} | {scores.mean():.3f} | {gap} | {(scores > shown).sum()}, {(scores < shown).sum()} |"
        )


if __name__ == "__main__":
    main()
