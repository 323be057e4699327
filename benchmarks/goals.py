"""Compares ways of finding goals, by ARI against known senses and by CAP on held-out searches.

    python benchmarks/goals.py [CASES.jsonl[.gz]]

A case is {"query", "results": [{"id", "url", "title", "snippet", "sense"}]}. Without a file, the
demo's model-written pages are used. The searchers are always simulated.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from senses import adjusted_rand_index, simulate_clicks

from intently.behaviour.feedback import FeedbackSession
from intently.goals.cap import score_grouping
from intently.goals.grouping import find_goals
from intently.goals.kmeans import cosine_kmeans
from intently.goals.learning import learn_goals
from intently.goals.pseudo_documents import cluster_by_cap, nearest_centroid, result_vectors
from intently.records.events import Result
from intently.settings import GoalMethod
from intently.text.arrays import Floats
from intently.text.describe import describe
from intently.text.result_set import ResultSet

TRAINING_SEARCHES, HELD_OUT_SEARCHES = 150, 150
PAPERS_K = 3

Groups = dict[str, int]


class Case(NamedTuple):
    query: str
    results: list[Result]
    senses: dict[str, str | None]

    def vectors(self) -> Floats:
        return result_vectors(ResultSet(self.query, describe(self.results)))

    def nearest(self, centroids: Floats) -> Groups:
        groups = nearest_centroid(self.vectors(), centroids).tolist()
        return {key: group for key, group in zip(self.senses, groups, strict=True) if group >= 0}


Method = Callable[[Case, list[FeedbackSession]], Groups]


def product(method: GoalMethod, *, with_clicks: bool = True) -> Method:
    def group(case: Case, sessions: list[FeedbackSession]) -> Groups:
        by_id = {result.id: result for result in case.results}
        seen = sessions if with_clicks else []
        learned, _ = learn_goals(case.query, seen, lambda ids: [by_id[key] for key in ids], method)
        goals = find_goals(case.query, case.results, learned, method)
        return {key: n for n, goal in enumerate(goals) for key in goal.results}

    return group


def results_alone(case: Case, _: list[FeedbackSession]) -> Groups:
    vectors = case.vectors()
    vectors = vectors[vectors.any(axis=1)]
    return case.nearest(cosine_kmeans(vectors, np.ones(len(vectors)), PAPERS_K)[0])


def clicked_results_alone(case: Case, sessions: list[FeedbackSession]) -> Groups:
    counts = Counter(click for session in sessions for click in session.clicks)
    weights, vectors = np.array([counts[key] for key in case.senses], float), case.vectors()
    clicked = weights > 0
    found = cluster_by_cap(vectors[clicked], weights[clicked], vectors, list(case.senses), sessions)
    return case.nearest(found.centroids)


def random_split(case: Case, sessions: list[FeedbackSession]) -> Groups:
    sizes = product("mixture")(case, sessions).values()
    return dict(zip(Random(0).sample(list(case.senses), len(sizes)), sizes, strict=True))


METHODS: dict[str, Method] = {
    "Default": product("mixture"),
    "Default, before any click": product("mixture", with_clicks=False),
    "The papers' method": product("pseudo-documents"),
    "Clicked results alone (K-means, K by CAP)": clicked_results_alone,
    "Results alone (K-means, K = 3)": results_alone,
    "Random split, the default's sizes": random_split,
    "No groups": lambda case, _: dict.fromkeys(case.senses, 0),
}


def read_cases(path: Path | None) -> Iterator[Case]:
    lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
    if path is None:
        pages = (files("intently") / "sample" / "corpus.jsonl").read_text("utf-8").splitlines()
        for page in map(json.loads, Random(0).sample(pages, len(pages))):
            about = {"snippet": page["text"], "sense": page["fields"]["meaning"]}
            lists[page["fields"]["word"]].append(page | about)
    else:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            lists = {case["query"]: case["results"] for case in map(json.loads, lines)}
    for query, rows in lists.items():
        senses = {row["id"]: row["sense"] for row in rows}
        if len(set(senses.values()) - {None}) > 1:
            results = [Result(r["id"], r.get("url", ""), r["title"], r["snippet"]) for r in rows]
            yield Case(query, results, senses)


def agreement(case: Case, groups: Groups) -> float:
    """Over results with a sense. One in no group counts as a group of its own."""
    labelled = [key for key, sense in case.senses.items() if sense]
    found = [groups.get(key, key) for key in labelled]
    return adjusted_rand_index([case.senses[key] for key in labelled], found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="?", type=Path)
    rng, scores = Random(0), defaultdict(list)
    for case in read_cases(parser.parse_args().cases):
        shown = list(case.senses)
        searches = enumerate(simulate_clicks(shown, case.senses, rng))
        training, held_out = (
            [FeedbackSession(shown, clicks, n) for n, clicks in islice(searches, count) if clicks]
            for count in (TRAINING_SEARCHES, HELD_OUT_SEARCHES)
        )
        for name, method in METHODS.items() if training and held_out else ():
            groups = method(case, training)
            scores[name].append((agreement(case, groups), score_grouping(held_out, groups).cap))
    print(f"{len(scores['Default'])} queries, simulated searchers\n")
    print("| Method | ARI | Held-out CAP | Queries where the default has the higher, lower CAP |")
    print("|---|---|---|---|")
    for name, rows in scores.items():
        gaps = [ours[1] - theirs[1] for ours, theirs in zip(scores["Default"], rows, strict=True)]
        ari, cap = map(fmean, zip(*rows, strict=True))
        wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
        print(f"| {name} | {ari:.3f} | {cap:.3f} | {wins}, {losses} |")


if __name__ == "__main__":
    main()
