"""How `learn`, start-up and ranking grow with the log.

    python benchmarks/scale.py [EVENTS...] [--keep DIR]

The logs are simulated, with a person for every 20 searches, so people and queries grow with them.
Ten million events need 10 GB of disk and about half an hour. It needs Linux.
"""

import argparse
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
from msgspec.json import encode
from server import connected, serving

from intently.records.events import SIMULATED
from intently.service.simulating import sample_pages

EVENTS_A_SEARCH, SEARCHES_A_PERSON, STARTS, PEOPLE_ASKING = 4.17, 20, 5, 1000
COMMAND = [sys.executable, "-m", "intently"]


def people_in(events: int) -> int:
    return int(events / EVENTS_A_SEARCH / SEARCHES_A_PERSON)


def timed(*arguments: str | Path) -> str:
    """The memory is the peak of the sum over its processes."""
    start, peak = perf_counter(), 0
    job = psutil.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL)
    while job.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in [job, *job.children(recursive=True)]))
        sleep(0.2)
    if job.returncode:
        sys.exit(f"{arguments[0]} failed")
    return f"{perf_counter() - start:.0f} s, {peak / 1e6:,.0f} MB"


def build(events: int, folder: Path) -> list[str]:
    folder.mkdir(parents=True)
    (folder / "intently.toml").write_text("learn_minutes = 0")
    size = ["--searches", str(int(events / EVENTS_A_SEARCH)), "--users", str(people_in(events))]
    with (log := folder / "log").open("wb") as stream:
        subprocess.run([*COMMAND, "simulate", *size, "--data", folder], stdout=stream, check=True)
    imported = timed("import", log, "--data", folder)
    log.unlink()
    learned = timed("learn", "--data", folder)
    disk = sum(file.stat().st_size for file in folder.glob("*.db*"))
    return [imported, learned, f"{disk / 1e6:,.0f} MB"]


def start_up(folder: Path) -> float:
    start = perf_counter()
    with serving(str(folder)):
        return perf_counter() - start


def rank_times(folders: dict[int, Path]) -> list[list[float]]:
    """Of a person's first search since the start, which reads their history, and of their second.

    Each is for 100 results and a common query. The servers take turns.
    """
    chance, pages = Random(0), sample_pages(SIMULATED)
    words = sorted({str(page.fields["word"]) for page in pages})
    lists = {
        word: [{"id": p.id} for p in sorted(pages, key=lambda p: p.fields["word"] != word)[:100]]
        for word in words
    }
    times = {events: (list[float](), list[float]()) for events in folders}
    with ExitStack() as stack:
        asks = {
            events: stack.enter_context(connected(stack.enter_context(serving(str(folder)))))
            for events, folder in folders.items()
        }
        for place in chance.sample(range(PEOPLE_ASKING), PEOPLE_ASKING):
            for turn, word in enumerate(chance.sample(words, 2)):
                for events, ask in asks.items():
                    user = f"{SIMULATED}0-user-{place * people_in(events) // PEOPLE_ASKING}"
                    body = encode({"query": word, "user": user, "results": lists[word]})
                    start = perf_counter()
                    ask("/v1/rank", body)
                    times[events][turn].append(perf_counter() - start)
                    sleep(0.003)  # what a server does after its reply must not fall on the next
    return [list(map(median, both)) for both in times.values()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the data")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folders = {size: Path(given.keep or scratch, str(size)) for size in given.sizes}
        print("| Events | Import | First `learn` | Disk |\n|---|---|---|---|")
        for size, folder in folders.items():
            print(f"| {size:,} |", " | ".join(build(size, folder)), "|", flush=True)
        starts = zip(*([*map(start_up, folders.values())] for _ in range(STARTS)), strict=True)
        print("\n| Events | Start-up | A person's first search | Their second |\n|---|---|---|---|")
        for size, own, rank in zip(folders, starts, rank_times(folders), strict=True):
            print(f"| {size:,} | {median(own):.2f} s |", *(f"{t * 1000:.1f} ms |" for t in rank))


if __name__ == "__main__":
    main()
