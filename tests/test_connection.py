"""Requests as bytes, on a real server."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse
from random import Random

import pytest
import uvicorn

from intently.web import connection
from tests.support import API_KEY, serving

BODY = json.dumps({"results": [{"id": "a"}], "record": False}).encode()
HEAD = f"POST /v1/rank HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {API_KEY}\r\n"
OFFER = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "intently.toml").write_text('identity_header = "X-User"')
    with serving(folder) as server:
        yield int(server.url.rpartition(":")[2])


@pytest.fixture
def line(port):
    with socket.create_connection(("127.0.0.1", port), timeout=20) as opened:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield opened


def reply(line):
    response = HTTPResponse(line)
    response.begin()
    return response.status, response.read()


@pytest.mark.parametrize("offer", ["", OFFER])
def test_a_request_is_read_whole_however_it_is_cut_and_whatever_it_offers(line, offer):
    request, chance = f"{HEAD}{offer}Content-Length: {len(BODY)}\r\n\r\n".encode() + BODY, Random(0)
    for cut in [0, len(request) - len(BODY) - 2, *chance.sample(range(len(request)), 20)]:
        line.sendall(request[:cut])
        line.sendall(request[cut:])
        status, body = reply(line)
        assert (status, json.loads(body)["results"][0]["id"]) == (200, "a")


def test_a_head_that_never_ends_is_refused(line):
    line.sendall(f"{HEAD}X-Padding: ".encode() + b"x" * 66_000)
    assert reply(line) == (400, b"The address and headers are over 65,536 bytes.")


def test_a_large_body_does_not_count_as_head(line):
    body = BODY + b" " * 1_000_000
    for _ in range(2):
        line.sendall(f"{HEAD}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        assert reply(line)[0] == 200


@pytest.mark.parametrize("start", [b"hello\r\n\r\n", b"CONNECT localhost:1 HTTP/1.1\r\n\r\n"])
def test_what_is_no_request_gets_a_400(line, start):
    line.sendall(start)
    assert reply(line)[0] == 400


def test_an_address_may_hold_utf_8_as_it_was_typed(line):
    line.sendall("GET /search?q=café HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
    status, body = reply(line)
    assert (status, "café" in body.decode()) == (200, True)


def test_a_trailer_is_no_header(line):
    head = (
        "GET /profile HTTP/1.1\r\nHost: 127.0.0.1\r\nX-User: annann\r\nTransfer-Encoding: chunked"
    )
    line.sendall(f"{head}\r\n\r\n0\r\nX-User: bobbob\r\n\r\n".encode())
    page = reply(line)[1]
    assert (b"annann" in page, b"bobbob" in page) == (True, False)


def test_a_client_that_leaves_midway_is_no_failure_of_the_server(port, line):
    with socket.create_connection(("127.0.0.1", port)) as leaving:
        leaving.sendall(f"{HEAD.replace('rank', 'events')}Content-Length: 99\r\n\r\n[".encode())
    for _ in range(100):
        line.sendall(HEAD.replace("POST /v1/rank", "GET /metrics").encode() + b"\r\n")
        if b'route="/v1/events"' in (metrics := reply(line)[1]):
            break
    assert b'route="/v1/events",status="499"' in metrics


@pytest.mark.parametrize(
    "pieces", [[], [b"GET / HT"], [b"POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\n", b"x"]]
)
def test_a_connection_that_stalls_is_closed(pieces, monkeypatch):
    async def refuse(scope, receive, send):
        await send({"type": "http.response.start", "status": 401})
        await send({"type": "http.response.body"})

    async def stall():
        config, state = uvicorn.Config(refuse, log_config=None), uvicorn.server.ServerState()
        ours, theirs = socket.socketpair()
        await asyncio.get_running_loop().connect_accepted_socket(
            lambda: connection.Connection(config, state, {}), theirs
        )
        reader, writer = await asyncio.open_connection(sock=ours)
        for piece in pieces:
            writer.write(piece)
            await asyncio.sleep(0.05)
        await asyncio.wait_for(reader.read(), 3)
        writer.close()
        return reader.at_eof()

    monkeypatch.setattr(connection, "HEAD_SECONDS", 0.3)
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        assert thread.submit(asyncio.run, stall()).result()
