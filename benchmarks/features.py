"""Times each feature through Python, HTTP and the command line, at the usual size and at ten times.

    python benchmarks/features.py [SCALE...]

The usual size is 2,000 pages, lists and batches of 100, and a log of 2,000 simulated searches.
A cell has the median time and the peak resident memory. It needs Linux.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.resources import files
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.parse import urlencode

import importing
from msgspec.json import encode
from server import connected, serving

PAGES, LISTED, SEARCHES, EVENTS_A_FORMAT, REPEATS = 2000, 100, 2000, 15_000, 15
USER, PASSWORD = "simulated-0-user-1", "for the benchmark"
COMMAND = [sys.executable, "-m", "intently"]
FEATURES = (
    *("start-up", "index", "import", "learn", "search", "rank", "group", "group, new texts"),
    *("events", "profile", "profile page", "results page", "dashboard", "evaluate"),
)

Cells = dict[str, str]


def pages(number: int, seed: int) -> list[dict[str, str]]:
    """Sample pages, with their words shuffled so that each text is new."""
    lines = (files("intently") / "sample" / "corpus.jsonl").read_text("utf-8").splitlines()
    rng, made = Random(seed), []
    for n, page in enumerate(rng.choices(list(map(json.loads, lines)), k=number)):
        words = page["text"].split()
        text = " ".join(rng.sample(words, len(words)))
        made.append({"id": f"{seed}-{n}", "title": page["title"], "snippet": text})
    return made


def requests(scale: int, salt: str) -> dict[str, list[Any]]:
    usual = {"query": "jaguar", "user": USER, "results": pages(LISTED * scale, 1)}
    click, ids = {"type": "click", "search": "absent", "result": "r"}, count()
    return {
        "rank": [usual | {"group": False}] * REPEATS,
        "group": [usual] * REPEATS,
        "group, new texts": [
            usual | {"results": pages(LISTED * scale, 2 + n)} for n in range(REPEATS)
        ],
        "events": [
            [click | {"id": f"{salt}{next(ids)}"} for _ in range(LISTED * scale)]
            for _ in range(REPEATS)
        ],
    }


def cell(seconds: float, megabytes: float) -> str:
    time = (
        f"{seconds:.1f} s"
        if seconds >= 1
        else f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    )
    return f"{time}, {megabytes:.0f} MB"


def timed(work: Callable[[Any], object], inputs: list[Any], pid: int) -> str:
    """The memory is that of the process `pid`."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # resets its peak
    times = []
    for given in inputs:
        start = perf_counter()
        work(given)
        times.append(perf_counter() - start)
    [peak] = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return cell(median(times), int(peak) * 1024 / 1e6)


def through_python(inputs: Path, scale: int) -> Cells:
    from intently import Intently
    from intently.service.accounts import Accounts

    with Intently(inputs / "data") as intently:
        work: dict[str, tuple[Callable[[Any], object], list[Any]]] = {
            "index": (intently.index, [inputs / "pages.jsonl"]),
            "import": (intently.import_files, [inputs / "log"]),
            "learn": (lambda _: intently.learn(), [None]),
            "search": (lambda query: intently.search(query, user=USER), ["jaguar"] * REPEATS),
            "profile": (intently.profile, [USER] * REPEATS),
            "evaluate": (lambda _: intently.evaluate(), [None]),
        }
        for name, sent in requests(scale, "python").items():
            work[name] = (
                intently.record if name == "events" else lambda r: intently.rank(**r),
                sent,
            )
        Accounts(intently.installation).add(USER, PASSWORD, admin=True)
        return {name: timed(*work[name], os.getpid()) for name in FEATURES if name in work}


def descendants(pid: int) -> Iterator[int]:
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, listing.read_text().split()):
            yield child
            yield from descendants(child)


def through_http(inputs: Path, scale: int) -> Cells:
    (inputs / "data" / "intently.toml").write_text("learn_minutes = 0")
    bodies = {name: list(map(encode, sent)) for name, sent in requests(scale, "http").items()}
    start = perf_counter()
    with serving(str(inputs / "data")) as port, connected(port) as ask:
        cells = {"start-up": f"{perf_counter() - start:.1f} s"}
        worker = max(
            descendants(os.getpid()),
            key=lambda pid: int(Path(f"/proc/{pid}/statm").read_text().split()[1]),
        )
        [token] = re.findall(r'name="token" value="([^"]+)', ask("/login").decode())
        ask("/login", urlencode({"token": token, "name": USER, "password": PASSWORD}).encode())
        for name, sent in bodies.items():
            path = "/v1/events" if name == "events" else "/v1/rank"
            cells[name] = timed(lambda body, path=path: ask(path, body), sent, worker)
        paths = {
            "search": f"/v1/search?q=jaguar&user={USER}",
            "profile": f"/v1/profiles/{USER}",
            "profile page": "/profile",
            "results page": "/search?q=jaguar",
            "dashboard": "/dashboard",
        }
        return cells | {name: timed(ask, [path] * REPEATS, worker) for name, path in paths.items()}


def through_commands(inputs: Path) -> Cells:
    commands = {
        "index": ["index", inputs / "pages.jsonl"],
        "import": ["import", inputs / "log"],
        "learn": ["learn"],
        "dashboard": ["report", inputs / "report.html"],
        "search": ["search", "jaguar", "--user", USER],
        "profile": ["profile", USER],
        "evaluate": ["evaluate"],
        "start-up": ["learn", "--help"],
    }
    return {
        name: cell(*importing.run([*map(str, command), "--data", str(inputs / "other")])[1:])
        for name, command in commands.items()
    }


def main() -> None:
    for scale in map(int, sys.argv[1:] or (1, 10)):
        with TemporaryDirectory() as folder:
            inputs = Path(folder)
            size = ["--searches", str(SEARCHES * scale), "--users", str(100 * scale)]
            with (inputs / "log").open("wb") as log:
                subprocess.run(
                    [*COMMAND, "simulate", *size, "--data", folder], stdout=log, check=True
                )
            (inputs / "pages.jsonl").write_bytes(b"\n".join(map(encode, pages(PAGES * scale, 0))))
            commands = through_commands(inputs)
            with ProcessPoolExecutor(
                1
            ) as pool:  # this process stays small, as its children start at its size
                python = pool.submit(through_python, inputs, scale).result()
            columns = (python, through_http(inputs, scale), commands)
        print(
            f"\n| {scale} times the usual size | Python | HTTP | Command line |\n|---|---|---|---|"
        )
        for name in FEATURES:
            print("|", " | ".join([name, *(column.get(name, "") for column in columns)]), "|")
        print(flush=True)
        importing.compare(EVENTS_A_FORMAT * scale, [*importing.FORMATS])


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does
    main()
