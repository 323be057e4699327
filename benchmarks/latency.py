"""Times `POST /v1/rank` against grouping with scikit-learn alone, which must be installed.

    python benchmarks/latency.py [CASES.jsonl[.gz]]

The cases are those of `goals.py`. Every request is personalised and recorded, and none is sent twice.
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from goals import Case, read_cases
from msgspec.json import decode, encode
from server import connected, serving
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

NEW, SEEN, UNGROUPED = "Grouped, texts never seen", "Grouped, texts seen before", "Not grouped"
PEOPLE, REPEATS = ("ann", "bob", "cy"), 8


def yardstick(case: Case) -> float:
    start, texts = perf_counter(), [f"{r.title} {r.snippet}" for r in case.results]
    matrix = TfidfVectorizer(stop_words="english").fit_transform(texts)
    for groups in range(1, 6):
        KMeans(groups, n_init=3, random_state=0).fit(matrix)
    return perf_counter() - start


def main() -> None:
    chance, timed = Random(0), defaultdict(list)
    with TemporaryDirectory() as folder, serving(folder) as port, connected(port) as ask:
        for case in read_cases(Path(sys.argv[1]) if sys.argv[1:] else None):
            with threadpool_limits(1):
                plain, latest = yardstick(case), {}
            for kind in [NEW, *[SEEN, UNGROUPED] * REPEATS]:
                user, results = (
                    chance.choice(PEOPLE),
                    chance.sample(case.results, len(case.results)),
                )
                asked = {"query": case.query, "user": user, "group": kind != UNGROUPED}
                body, start = encode(asked | {"results": results}), perf_counter()
                reply = ask("/v1/rank", body)
                timed[kind].append((seconds := perf_counter() - start, plain / seconds))
                latest[user] = decode(reply)["search"]
            for search in latest.values():
                click = {"type": "click", "id": f"in-{search}", "search": search}
                ask("/v1/events", encode([click | {"result": chance.choice(case.results).id}]))
    print("| Request | Time | Times as fast as the yardstick |\n|---|---|---|")
    for kind, pairs in timed.items():
        seconds, ratio = map(median, zip(*pairs, strict=True))
        print(f"| {kind} | {seconds * 1000:.1f} ms | {ratio:.1f} |")


if __name__ == "__main__":
    main()
