"""Sample data, and the installed command as a user would run it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import httpx
import msgspec
import pytest

API_KEY = "key-for-the-tests"
START = 1_700_000_000_000
COMMAND = [sys.executable, "-m", "intently"]
SAMPLE_CORPUS = Path(str(files("intently") / "sample" / "corpus.jsonl"))
SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

needs_shared_data = pytest.mark.skipif(not SHARED_DATA.exists(), reason="no evaluation data")


def sample_results(word):
    """The sample pages on a word, as results. Each id holds its meaning: `jaguar-cat-1`."""
    pages = map(json.loads, SAMPLE_CORPUS.read_text("utf-8").splitlines())
    found = [page for page in pages if page["fields"]["word"] == word]
    found.sort(key=lambda page: page["id"].rsplit("-", 1)[1])
    return [{"id": page["id"], "title": page["title"], "snippet": page["text"]} for page in found]


def search_and_clicks(name, query, results, clicked, time=START, **about):
    """A search and its clicks, as events. Results may be bare ids."""
    listed = [{"id": result} if isinstance(result, str) else result for result in results]
    search = {"type": "search", "id": name, "time": time, "query": query, "results": listed}
    clicks = [
        {
            "type": "click",
            "id": f"{name}-{n}",
            "time": time + n * 1000,
            "search": name,
            "result": key,
        }
        for n, key in enumerate(clicked, 1)
    ]
    return [search | about, *clicks]


def exported(intently):
    return json.loads(msgspec.json.encode(list(intently.export())))


def order_of(intently, query, ids, **options):
    reply = intently.rank([{"id": key} for key in ids], query=query, record=False, **options)
    return [result.id for result in reply.results]


def write_lines(path, events):
    path.write_text("".join(json.dumps(e, ensure_ascii=False) + "\n" for e in events), "utf-8")
    return path


def run(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, process, url):
        self.process, self.url = process, url
        self.api = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {API_KEY}"},
            trust_env=False,
            timeout=60,
        )

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.api.get("/healthz").status_code == 200
        return False

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def serving(data, *options, command="serve", **process_options):
    """A real server on loopback."""
    port = free_port()
    folder = [] if data is None else ["--data", str(data)]
    process = subprocess.Popen(
        [*COMMAND, command, *folder, "--port", str(port), *map(str, options)],
        env=os.environ | {"INTENTLY_API_KEY": API_KEY},
        start_new_session=True,
        **process_options,
    )
    server, deadline = Server(process, f"http://127.0.0.1:{port}"), time.monotonic() + 60
    try:
        while not server.is_up():
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        yield server
    finally:
        server.kill()
        server.api.close()


def topics_of(intently, **result):
    """The paths of one result's topics."""
    reply = intently.rank([{"id": "page", **result}], record=False)
    return [topic.path for topic in reply.results[0].topics]
