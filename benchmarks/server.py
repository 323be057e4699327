"""A real server on loopback, and connections to it."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from time import sleep

KEY = "key-for-the-benchmark"

Ask = Callable[..., bytes]


@contextmanager
def serving(folder: str, *options: str) -> Iterator[int]:
    """Yields its port, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "intently",
        "serve",
        "--data",
        folder,
        "--port",
        str(port),
        *options,
    ]
    server = subprocess.Popen(
        command, env=os.environ | {"INTENTLY_API_KEY": KEY}, stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(3000):
            with suppress(ConnectionError), connected(port) as ask:
                ask("/healthz")
                break
            sleep(0.02)
        yield port
    finally:
        server.terminate()
        server.wait()


@contextmanager
def connected(port: int) -> Iterator[Ask]:
    """Yields a function that takes a path, and a body to post if there is one."""
    headers = {"Authorization": f"Bearer {KEY}"}

    def ask(path: str, body: bytes | None = None) -> bytes:
        connection.request("POST" if body else "GET", path, body, headers)
        reply = connection.getresponse()
        if cookie := reply.getheader("set-cookie"):
            headers["Cookie"] = cookie.partition(";")[0]
        content = reply.read()
        assert reply.status < 400, content
        return content

    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        yield ask
