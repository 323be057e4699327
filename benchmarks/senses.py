"""Lists whose results have known senses: searchers for them, and how far groups agree with them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from math import comb
from random import Random

from intently.evaluation.searchers import read_list


def _pairs(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def adjusted_rand_index(truth: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """1 for the same grouping and 0 for chance (Hubert and Arabie 1985)."""
    in_truth, in_found = _pairs(truth), _pairs(found)
    chance = in_truth * in_found / max(comb(len(truth), 2), 1)
    best = (in_truth + in_found) / 2
    return (
        (_pairs(zip(truth, found, strict=True)) - chance) / (best - chance)
        if best > chance
        else 1.0
    )


def simulate_clicks(
    shown: Sequence[str], meanings: Mapping[str, str | None], rng: Random
) -> Iterator[list[str]]:
    """Endless searches of one list. Demand for a meaning is unrelated to its number of results."""
    sizes = Counter(filter(None, map(meanings.get, shown)))
    wanted = [meaning for meaning, size in sizes.items() if size > 1]
    rng.shuffle(wanted)
    appeal = {result: rng.betavariate(2, 2) for result in shown}
    while wanted:
        [goal] = rng.choices(wanted, [1 / (n + 1) for n in range(len(wanted))])
        yield read_list(shown, meanings, goal, appeal, rng)
