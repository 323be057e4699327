"""Spelling correction on simulated typos: python benchmarks/spelling.py CORPUS.jsonl.gz [SEED]"""

import gzip
import json
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from intently import Intently
from intently.records.sources import SearchOptions
from intently.text import stopwords

QUERIES, HELD_OUT = 500, 2000


def slip(word, rng):
    """A letter dropped, added, replaced or swapped with the next, each as likely."""
    at, letter = rng.randrange(len(word)), rng.choice(ascii_lowercase)
    head, tail = word[:at], word[at:]
    ends = [tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[0] + tail[2:]]
    typed = head + rng.choice(ends)
    return typed if typed != word else slip(word, rng)


def mistyped(query, slips, rng):
    words = query.split()
    at = rng.choice([n for n, word in enumerate(words) if len(word) >= 5])
    for _ in range(slips):
        words[at] = slip(words[at], rng)
    return " ".join(words)


def title(page, rng):
    return page["title"]


def phrase(page, rng):
    words = [word for word in re.findall(r"\w+", page["text"]) if word not in stopwords.ENGLISH]
    start = rng.randrange(len(words) or 1)
    return " ".join(words[start : start + rng.randint(1, 3)])


def queries(pages, kind, rng):
    made = (kind(page, rng) for page in rng.sample(pages, HELD_OUT))
    plain = (q for q in made if re.fullmatch("[A-Za-z ]{,50}", q) and re.search(r"\w{5}", q))
    return list(plain)[:QUERIES]


def report(intently, name, pairs):
    home, counts, seconds = intently.installation, Counter(), []
    for typed, meant in pairs:
        found = home.sources.gather(typed, SearchOptions())
        start = time.perf_counter()
        offered = home.suggester.correct(typed, None, found, SearchOptions())
        seconds.append(time.perf_counter() - start)
        counts["none" if offered is None else "right" if offered == meant else "wrong"] += 1
    shares = "  ".join(
        f"{key} {counts[key] / len(pairs):6.1%}" for key in ("right", "wrong", "none")
    )
    times = f"median {median(seconds) * 1000:.2f} ms, most {max(seconds) * 1000:.0f} ms"
    print(f"{name:40} n={len(pairs)}  {shares}  {times}")


def main(corpus, seed="1"):
    rng = random.Random(seed)
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        pages = list(map(json.loads, lines))
    rng.shuffle(pages)
    absent, present = pages[:HELD_OUT], pages[HELD_OUT:]
    with TemporaryDirectory() as folder, Intently(Path(folder, "data")) as intently:
        Path(folder, "pages.jsonl").write_text("\n".join(map(json.dumps, present)))
        intently.index(Path(folder, "pages.jsonl"))
        for kind in (title, phrase):
            meant = [query.lower() for query in queries(present, kind, rng)]
            for slips in (1, 2):
                pairs = [(mistyped(query, slips, rng), query) for query in meant]
                report(intently, f"{kind.__name__}, {slips} slips", pairs)
            report(intently, f"{kind.__name__}, correct", [(q, q) for q in meant])
            unseen = queries(absent, kind, rng)
            for case, change in (("as written", str), ("lower case", str.lower)):
                pairs = [(change(query), change(query)) for query in unseen]
                report(intently, f"{kind.__name__}, correct, not indexed, {case}", pairs)


if __name__ == "__main__":
    main(*sys.argv[1:])
