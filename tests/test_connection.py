"""Requests as bytes, on a real server."""

import json
import socket
from http.client import HTTPResponse
from random import Random

import pytest

from tests.support import API_KEY, serving

BODY = json.dumps({"results": [{"id": "a"}], "record": False}).encode()
HEAD = f"POST /v1/rank HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {API_KEY}\r\n"
OFFER = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as server:
        yield int(server.url.rpartition(":")[2])


@pytest.fixture
def line(port):
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection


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
