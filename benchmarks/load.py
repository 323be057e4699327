"""Mixed load on a real server: searches of 100 results, a tenth of events, and a `learn` midway.

    python benchmarks/load.py [--seconds 300] [--data DIR] [-- OPTIONS FOR SERVE]

The people and their clicks are simulated, and the results are the sample pages. After the mixed
load at full speed come two spells, each a fifth as long: at half the throughput that it had at the
end, and at half of that before `learn`. There each request is timed from when it was due, so a stall
counts for all that it holds up. It exits with 1 if anything failed or was lost.
"""

import argparse
import asyncio
import random
import sys
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from itertools import count, takewhile
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import msgspec
import psutil
from server import KEY, serving

from intently import Intently

CONNECTIONS, RESULTS, EVENT_SHARE = 32, 100, 0.1
QUERIES, USERS, MEMORY_SAMPLES, TIMEOUT_SECONDS = 50, 500, 10, 60
HEAD = f"HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {KEY}\r\nContent-Length: ".encode()


class Answer(msgspec.Struct):
    """The few fields that are needed of either reply. The rest is skipped unread."""

    search: str | None = None
    degraded: str | None = None
    accepted: int = 0


def lists(chance: random.Random) -> list[tuple[str, list[str], msgspec.Raw]]:
    """Each query, the ids of its results, and those results as JSON."""
    lines = (files("intently") / "sample" / "corpus.jsonl").read_bytes().splitlines()
    pages = [
        {"id": page["id"], "title": page["title"], "snippet": page["text"][:200]}
        for page in map(msgspec.json.decode, lines)
    ]
    chosen = [chance.sample(pages, RESULTS) for _ in range(QUERIES)]
    return [
        (f"query {n}", [page["id"] for page in some], msgspec.Raw(msgspec.json.encode(some)))
        for n, some in enumerate(chosen)
    ]


class Load:
    def __init__(self, port: int) -> None:
        self._port, self._chance = port, random.Random(0)
        self._lists, self._decode = lists(self._chance), msgspec.json.Decoder(Answer).decode
        self._latest: tuple[str, list[str]] | None = None
        self.acknowledged: dict[str, list[str]] = {"search": [], "click": []}
        self.faults = Counter[str]()

    async def run(self, moments: Iterator[float]) -> list[float]:
        """Makes a request at each moment. Returns the seconds from then to its reply."""
        times: list[float] = []
        await asyncio.gather(*(self._connection(moments, times) for _ in range(CONNECTIONS)))
        return times

    async def _connection(self, moments: Iterator[float], times: list[float]) -> None:
        streams = await asyncio.open_connection("127.0.0.1", self._port)
        for due in moments:
            if (early := due - perf_counter()) > 0:
                await asyncio.sleep(early)
                # The timer's grain is a millisecond, and is not the server's doing.
                due = max(due, min(perf_counter(), due + 0.001))
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await self._request(*streams)
            except (OSError, EOFError) as error:
                self.faults[type(error).__name__] += 1
                streams[1].close()
                streams = await asyncio.open_connection("127.0.0.1", self._port)
            times.append(perf_counter() - due)
        streams[1].close()

    async def _request(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        chance, click = self._chance, None
        if self._latest and chance.random() < EVENT_SHARE:
            (search, ids), click = self._latest, f"{random.getrandbits(64):x}"
            result = ids[min(int(chance.expovariate(0.2)), RESULTS - 1)]
            event = {"type": "click", "id": click, "search": search, "result": result}
            path, body = b"/v1/events", msgspec.json.encode([event])
        else:
            query, ids, results = chance.choice(self._lists)
            asked = {"query": query, "user": f"u{chance.randrange(USERS)}", "results": results}
            path, body = b"/v1/rank", msgspec.json.encode(asked)
        writer.write(b"POST %b %b%d\r\n\r\n%b" % (path, HEAD, len(body), body))
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        if head[9:12] != b"200":
            self.faults[f"{head[9:12].decode()} {reply[:100].decode(errors='replace')}"] += 1
            return
        answer = self._decode(reply)
        if answer.degraded or (click and not answer.accepted):
            self.faults[answer.degraded or "a click was not accepted"] += 1
        if answer.search:
            self._latest = answer.search, ids
            self.acknowledged["search"].append(answer.search)
        elif click and answer.accepted:
            self.acknowledged["click"].append(click)


async def megabytes_over(seconds: float, processes: list[psutil.Process]) -> list[int]:
    samples = []
    for _ in range(MEMORY_SAMPLES):
        await asyncio.sleep(seconds / MEMORY_SAMPLES)
        samples.append(sum(process.memory_info().rss for process in processes) >> 20)
    return samples


async def learn_after(seconds: float, folder: str, load: Load) -> float:
    await asyncio.sleep(seconds)
    start, command = perf_counter(), ("-m", "intently", "learn", "--data", folder)
    learning = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.DEVNULL
    )
    if await learning.wait():
        load.faults["`learn` failed"] += 1
    return perf_counter() - start


async def measure(load: Load, folder: str, seconds: float) -> None:
    server, start = psutil.Process().children(recursive=True), perf_counter()
    moments: list[float] = []

    def at_once() -> Iterator[float]:
        while (now := perf_counter()) < start + seconds:
            moments.append(now - start)
            yield now

    times, memory, learned = await asyncio.gather(
        load.run(at_once()), megabytes_over(seconds, server), learn_after(seconds / 2, folder, load)
    )
    rates = {
        "before `learn`": bisect(moments, seconds / 2) / (seconds / 2),
        "in the last fifth": (len(moments) - bisect(moments, seconds * 4 / 5)) / (seconds / 5),
    }
    print(f"Slowest request: {max(times):.2f} s. `learn` took {learned:.1f} s")
    print(f"Server's memory in MB, every {seconds / MEMORY_SAMPLES:g} s:", *memory)
    for when, peak in reversed(rates.items()):
        first = perf_counter() + 0.1
        due = takewhile((first + seconds / 5).__gt__, count(first, 2 / peak))
        cuts = quantiles(await load.run(due), n=100)
        median, p99 = cuts[49] * 1000, cuts[98] * 1000
        print(f"{peak:.0f} requests a second {when}. At half of that:", end=" ")
        print(f"median {median:.1f} ms, p99 {p99:.1f} ms ({p99 / median:.1f}×)")


def count_the_log(load: Load, folder: str) -> None:
    with Intently(folder) as intently:
        stored = Counter(event.id for event in intently.export())
    for kind, ids in load.acknowledged.items():
        copies = Counter(min(stored[key], 2) for key in ids)
        print(f"{kind}: {len(ids):,} acknowledged, {copies[1]:,} exported once")
        load.faults += Counter({f"{kind} lost": copies[0], f"{kind} doubled": copies[2]})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--data", help="a folder to add to, instead of an empty one")
    parser.add_argument("options", nargs="*")
    given = parser.parse_args()
    with TemporaryDirectory() as empty:
        folder = given.data or empty
        if not given.data:  # or the server would start a `learn` of its own after a minute
            Path(empty, "intently.toml").write_text("learn_minutes = 0")
        with serving(folder, *given.options) as port:
            asyncio.run(measure(load := Load(port), folder, given.seconds))
        count_the_log(load, folder)
    print("Errors:", dict(load.faults) or "none")
    sys.exit(bool(load.faults))


if __name__ == "__main__":
    main()
