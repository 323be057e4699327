"""Times the dashboard on simulated logs of two sizes, and searches while it is being opened.

python benchmarks/dashboard.py [EVENTS...]
"""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode

from msgspec.json import encode
from server import Ask, connected, serving

from intently import Intently
from intently.logs.writing import write_json_lines
from intently.service.accounts import Accounts
from intently.service.simulating import sample_pages, simulated_log

PASSWORD, EVENTS_A_SEARCH = "for the benchmark", 4.15
PAGES = {"opening": "/dashboard", "a span of one's own": "/dashboard?first=2026-01-10"}
RANK = encode(
    {"query": "jaguar", "results": [{"id": p.id, "title": p.title} for p in sample_pages()[:100]]}
)


def milliseconds(ask: Ask, path: str, body: bytes | None = None) -> float:
    start = perf_counter()
    ask(path, body)
    return (perf_counter() - start) * 1000


def measure(events: int, folder: str) -> None:
    searches = int(events / EVENTS_A_SEARCH)
    with (log := Path(folder, "log")).open("wb") as stream:
        write_json_lines(stream, simulated_log(searches, searches // 20, 90, date(2026, 1, 1), 0))
    with Intently(folder) as intently:
        count = sum(intently.import_files(log).accepted.values())
        intently.learn()
        Accounts(intently.installation).add("admin", PASSWORD, admin=True)
    with serving(folder) as port, connected(port) as admin, connected(port) as searcher:
        [token] = re.findall(r'name="token" value="([^"]+)', admin("/login").decode())
        admin("/login", urlencode({"token": token, "name": "admin", "password": PASSWORD}).encode())
        alone = median(milliseconds(searcher, "/v1/rank", RANK) for _ in range(50))
        print(f"{count:,} events. A search alone: {alone:.1f} ms")
        for name, path in PAGES.items():
            usual, beside = median(milliseconds(admin, path) for _ in range(5)), []
            with ThreadPoolExecutor(1) as thread:
                opening = thread.submit(lambda path=path: [admin(path) for _ in range(3)])
                while not opening.done():
                    beside.append(milliseconds(searcher, "/v1/rank", RANK))
            meanwhile = f"median {median(beside):.1f} ms, longest {max(beside):.0f}"
            print(f"  {name}: {usual:.0f} ms. Searches meanwhile: {meanwhile}")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        with TemporaryDirectory() as scratch:
            Path(scratch, "intently.toml").write_text("learn_minutes = 0")
            measure(size, scratch)
