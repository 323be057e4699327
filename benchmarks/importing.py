"""Imports one simulated log in each format through the command, for time and peak memory.

python benchmarks/importing.py [EVENTS [FORMAT...]]
"""

import csv
import os
import re
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from msgspec.json import encode

START_MS, SITE = 1_700_000_000_000, "https://shop.example"
AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
OWNER = ("--user", "ann")


class Asked(NamedTuple):
    """Three events: a search with ten results, and two clicks."""

    id: str
    time: int
    user: int
    query: str
    results: list[str]
    clicks: list[tuple[str, int, int, str]]  # id, time, rank, result


Log = Iterable[Asked]
Rows = Iterator[dict[str, Any]]


def simulated(events: int) -> Iterator[Asked]:
    rng = Random(0)
    for n in range(events // 3):
        time, topic = START_MS + n * 10_000, int(20_000 * rng.random() ** 3)
        results = [f"p{topic * 5 + k}" for k in rng.sample(range(20), 10)]
        clicks = [
            (rng.randbytes(12).hex(), time + k * 3000, rank + 1, results[rank])
            for k, rank in enumerate(rng.sample(range(10), 2), 1)
        ]
        user = rng.randrange(10_000)
        yield Asked(rng.randbytes(12).hex(), time, user, f"topic {topic}", results, clicks)


def moment(time: int) -> datetime:
    return datetime.fromtimestamp(time / 1000, UTC)


def native(log: Log) -> Rows:
    for s in log:
        search = {"type": "search", "id": s.id, "time": s.time, "user": f"u{s.user}"}
        yield search | {"query": s.query, "results": [{"id": key} for key in s.results]}
        for id, time, _, result in s.clicks:
            yield search | {
                "type": "click",
                "id": id,
                "time": time,
                "search": s.id,
                "result": result,
            }


def ubi(log: Log) -> Rows:
    for s in log:
        about = {"query_id": s.id, "client_id": f"u{s.user}", "timestamp": moment(s.time)}
        yield about | {"user_query": s.query, "query_response_hit_ids": s.results}
        for _, time, rank, result in s.clicks:
            more = {"object": {"object_id": result}, "position": {"ordinal": rank}}
            yield about | {
                "action_name": "click",
                "timestamp": moment(time),
                "event_attributes": more,
            }


def metarank(log: Log) -> Rows:
    for s in log:
        about = {"event": "ranking", "id": s.id, "timestamp": s.time, "user": f"u{s.user}"}
        fields = [{"name": "query", "value": s.query}]
        yield about | {"fields": fields, "items": [{"id": key} for key in s.results]}
        for id, time, _, result in s.clicks:
            click = {"event": "interaction", "type": "click", "ranking": s.id, "item": result}
            yield about | click | {"id": id, "timestamp": time}


def clicks(log: Log) -> Rows:
    for s in log:
        about = {"user": f"u{s.user}", "query": s.query, "time": str(moment(s.time))[:19]}
        for _, _, rank, result in s.clicks:
            yield about | {"rank": rank, "url": f"{SITE}/{result}"}


def impressions(log: Log) -> Rows:
    for s in log:
        about = {"user": f"u{s.user}", "query": s.query, "time": str(moment(s.time))[:19]}
        clicked = {click[3] for click in s.clicks}
        for rank, result in enumerate(s.results, 1):
            yield about | {"rank": rank, "result": result, "clicked": int(result in clicked)}


def json_lines(rows: Callable[[Log], Rows], path: Path, log: Log) -> None:
    with path.open("wb") as file:
        file.writelines(encode(row) + b"\n" for row in rows(log))


def table(rows: Callable[[Log], Rows], path: Path, log: Log) -> None:
    with path.open("w", newline="") as file:
        writer, rest = csv.writer(file), rows(log)
        writer.writerows([first := next(rest), first.values()])
        writer.writerows(row.values() for row in rest)


def parquet_table(path: Path, log: Log) -> None:
    import polars as pl

    pl.DataFrame(clicks(log)).with_columns(pl.col("time").str.to_datetime()).write_parquet(path)


def native_parquet(path: Path, log: Log) -> None:
    from intently.logs.native import parse_event
    from intently.logs.native_parquet import write

    with path.open("wb") as file:
        write(file, map(parse_event, native(log)))


def page_views(s: Asked) -> Iterator[tuple[int, str, str]]:
    """Each one's time, path and referrer."""
    yield s.time, (search := f"/search?q={quote_plus(s.query)}"), "/"
    for _, time, _, result in s.clicks:
        yield time, f"/{result}", search


def access_log(path: Path, log: Log) -> None:
    with path.open("w") as file:
        file.writelines(
            f"10.0.{s.user // 256}.{s.user % 256} - - [{moment(time):%d/%b/%Y:%H:%M:%S %z}]"
            f' "GET {page} HTTP/1.1" 200 5120 "{SITE}{referrer}" "{AGENT}"\n'
            for s in log
            for time, page, referrer in page_views(s)
        )


def history(schema: str, path: Path, log: Log) -> None:
    """`schema` makes a browser's tables out of `views`."""
    rows = (
        (3 * n + k + 1, time * 1000, SITE + page, f"Page {page[1:]}", 3 * n + 1 if k else 0)
        for n, s in enumerate(log)
        for k, (time, page, _) in enumerate(page_views(s))
    )
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TEMP TABLE views (id, time, url, title, source)")
        database.executemany("INSERT INTO views VALUES (?, ?, ?, ?, ?)", rows)
        database.executescript(schema)


CHROME = """
    CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);
    CREATE TABLE visits (id INTEGER PRIMARY KEY, url, visit_time, from_visit, transition, visit_duration);
    CREATE TABLE keyword_search_terms (url_id INTEGER, term);
    CREATE INDEX terms ON keyword_search_terms (url_id);
    INSERT INTO urls SELECT id, url, title FROM views;
    INSERT INTO visits SELECT id, id, time + 11644473600000000, source, 0x30000000, 3e6 FROM views;
"""
FIREFOX = """
    CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);
    CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, place_id, visit_date INT, from_visit, visit_type);
    CREATE INDEX dates ON moz_historyvisits (visit_date);
    INSERT INTO moz_places SELECT id, url, title FROM views;
    INSERT INTO moz_historyvisits SELECT id, id, time, source, 1 FROM views;
"""


def bookmarks(path: Path, log: Log) -> None:
    with path.open("w") as file:
        file.write("<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n")
        file.writelines(
            f'<DT><A HREF="{SITE}/{result}/{s.user}" ADD_DATE="{time // 1000}">Page {result}</A>\n'
            for s in log
            for _, time, _, result in s.clicks
        )


FORMATS: dict[str, tuple[Callable[[Path, Log], None], tuple[str, ...]]] = {
    "native": (partial(json_lines, native), ()),
    "native-parquet": (native_parquet, ()),
    "ubi": (partial(json_lines, ubi), ()),
    "metarank": (partial(json_lines, metarank), ()),
    "clicks": (partial(table, clicks), ()),
    "impressions": (partial(table, impressions), ()),
    "parquet": (parquet_table, ()),
    "access-log": (access_log, ("--site", SITE)),
    "chrome": (partial(history, CHROME), OWNER),
    "firefox": (partial(history, FIREFOX), OWNER),
    "bookmarks": (bookmarks, OWNER),
}


def write(name: str, path: Path, events: int) -> None:
    FORMATS[name][0](path, simulated(events))


def run(arguments: list[str]) -> tuple[str, float, float]:
    """What the command said, seconds from start to exit, and peak resident MB."""
    start = perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "intently", *arguments], stdout=subprocess.PIPE
    ) as job:
        said = job.stdout.read().decode() if job.stdout else ""
        _, status, usage = os.wait4(job.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed: {said}")
    return (
        said,
        perf_counter() - start,
        usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
    )


def measure(name: str, events: int) -> tuple[int, float, float]:
    """Events added, seconds and MB."""
    with TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as pool:  # a child's peak starts at its parent's
            pool.submit(write, name, path := Path(folder, "log"), events).result()
        said, *costs = run(["import", str(path), *FORMATS[name][1], "--data", f"{folder}/data"])
    return int(re.findall(r"[\d,]+", said)[0].replace(",", "")), *costs


def compare(events: int, formats: list[str]) -> None:
    yardstick = 0.0
    for name in dict.fromkeys(["native", *formats]):
        added, seconds, megabytes = measure(name, events)
        yardstick = yardstick or seconds / added
        print(
            f"{name:15}{added:10,} events{seconds:7.1f} s{seconds / added * 1e6:6.0f} µs each"
            f"{seconds / added / yardstick:6.2f} times native{megabytes:6.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    compare(int(sys.argv[1]) if sys.argv[1:] else 150_000, sys.argv[2:] or [*FORMATS])
