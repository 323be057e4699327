"""A real server on loopback, and one connection to it."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from time import sleep

KEY = "key-for-the-benchmark"

Ask = Callable[..., bytes]


@contextmanager
def serving(folder: str) -> Iterator[Ask]:
    """Yields a function that takes a path, and a body to post if there is one."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "intently", "serve", "--data", folder, "--port", str(port)]
    server = subprocess.Popen(
        command, env=os.environ | {"INTENTLY_API_KEY": KEY}, stdout=subprocess.DEVNULL
    )
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    headers = {"Authorization": f"Bearer {KEY}"}

    def ask(path: str, body: bytes | None = None) -> bytes:
        connection.request("POST" if body else "GET", path, body, headers)
        reply = connection.getresponse()
        if cookie := reply.getheader("set-cookie"):
            headers["Cookie"] = cookie.partition(";")[0]
        content = reply.read()
        assert reply.status == 200, content
        return content

    try:
        for _ in range(600):
            with suppress(ConnectionError):
                connection.connect()
                break
            sleep(0.1)
        yield ask
    finally:
        connection.close()
        server.terminate()
        server.wait()
