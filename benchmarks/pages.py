"""Times the results page against `/v1/search`, for the same queries on an index of the given pages.

python benchmarks/pages.py PAGES [QUERY...]
"""

import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import quote

from server import connected, serving

from intently import Intently

QUERIES = ("mercury", "java", "python", "cell", "bank", "jaguar", "virus", "apple", "river", "war")
PATHS = {
    "/v1/search": "/v1/search?session=s&q=",
    "Grouped page": "/search?q=",
    "Flat page": "/search?view=flat&q=",
}
ROUNDS = 20


def main() -> None:
    times: dict[str, list[float]] = {name: [] for name in PATHS}
    with TemporaryDirectory() as folder:
        with Intently(folder) as intently:
            intently.index(sys.argv[1])
        with serving(folder) as port, connected(port) as ask:
            for query in (sys.argv[2:] or [*QUERIES]) * ROUNDS:
                for name, path in PATHS.items():
                    start = perf_counter()
                    ask(path + quote(query))
                    times[name].append(perf_counter() - start)
    for name, seconds in times.items():
        ratio = median(own / api for own, api in zip(seconds, times["/v1/search"], strict=True))
        print(f"{name}: {median(seconds) * 1000:.1f} ms, {ratio:.2f} times")


if __name__ == "__main__":
    main()
