"""Times ranking 100 results for a simulated person with a long history, against one with none.

python benchmarks/long_history.py [EVENTS]
"""

import json
import sys
from collections.abc import Callable, Iterator
from importlib.resources import files
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep, time
from typing import Any

from msgspec.json import encode
from server import connected, serving

from intently import Intently

Rank = Callable[[dict[str, Any]], object]

ROUNDS = 300
HISTORY_MS = 90 * 86_400_000


def history(pages: list[dict[str, str]], count: int, rng: Random) -> Iterator[dict[str, Any]]:
    now = int(time() * 1000)
    for n in range(count // 4):
        results, at = rng.sample(pages, 10), now - rng.randrange(HISTORY_MS)
        about = {"user": "veteran", "time": at}
        yield {
            "type": "search",
            "id": f"s{n}",
            "query": results[0]["title"],
            "results": results,
        } | about
        for k, result in enumerate(rng.sample(results, 3)):
            yield {
                "type": "click",
                "id": f"c{n}-{k}",
                "search": f"s{n}",
                "result": result["id"],
            } | about


def compare(interface: str, rank: Rank, pages: list[dict[str, str]], rng: Random) -> None:
    times: dict[str, list[float]] = {"veteran": [], "newcomer": []}
    for n in range(ROUNDS):
        results = rng.sample(pages, 100)
        for who, user in (("veteran", "veteran"), ("newcomer", f"{interface}-{n}")):
            sleep(0.002)  # so that neither waits for work left over from the other
            start = perf_counter()
            rank({"results": results, "query": "jaguar", "user": user, "group": False})
            times[who].append(perf_counter() - start)
    veteran, newcomer = (median(seconds) * 1000 for seconds in times.values())
    print(
        f"{interface}: {veteran:.2f} ms against {newcomer:.2f} ms, {veteran / newcomer:.2f} times"
    )


def main() -> None:
    events, rng = int(sys.argv[1]) if sys.argv[1:] else 10_000, Random(0)
    lines = (files("intently") / "sample" / "corpus.jsonl").read_text("utf-8").splitlines()
    pages = [
        {"id": p["id"], "title": p["title"], "snippet": p["text"]} for p in map(json.loads, lines)
    ]
    with TemporaryDirectory() as folder, Intently(folder) as intently:
        intently.record(history(pages, events, rng))
        intently.learn()
        compare("Python", lambda request: intently.rank(**request), pages, rng)
        with serving(folder) as port, connected(port) as ask:
            compare("HTTP", lambda request: ask("/v1/rank", encode(request)), pages, rng)


if __name__ == "__main__":
    main()
