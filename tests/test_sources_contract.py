"""What every remote source must do, each against a stand-in that speaks its dialect."""

import gzip
import json
import logging
import time
from email.utils import formatdate
from typing import get_args

import pytest

from intently.settings import SourceKind
from tests.dialects import DIALECTS, documents, opened_sources
from tests.stand_ins import HANG, Raw, StandIn
from tests.support import free_port

KEY = "s3cret-token-42"


@pytest.fixture(params=DIALECTS)
def kind(request):
    return request.param


@pytest.fixture
def engine(kind):
    with StandIn(lambda asked: DIALECTS[kind](asked, engine.holds)) as engine:
        engine.holds = documents(3)
        yield engine


@pytest.fixture
def gather(kind, engine, tmp_path):
    source = {"kind": kind, "url": engine.url, "key": KEY, "depth": 60, "max_reply_bytes": 500_000}
    if kind == "json":
        source["params"] = {"q": "{query}", "from": "{offset}", "n": "{count}", "token": "{key}"}
    with opened_sources(tmp_path, source, source_seconds=20) as gather:
        yield gather


def the_failure(gathered):
    assert gathered.results == []
    [failure] = gathered.failures
    return failure.error


def test_every_kind_is_under_contract():
    assert {*DIALECTS, "index"} == set(get_args(SourceKind))


def test_results_keep_their_order_and_text(gather):
    found = gather()
    assert found.failures == []
    assert [(r.title, r.snippet) for r in found.results] == [
        (f"Page {n}", f"Text {n}") for n in range(3)
    ]
    assert all(r.url.endswith(f"/wiki/Page_{n}") for n, r in enumerate(found.results))


def test_finding_nothing_is_no_failure(gather, engine):
    engine.holds = []
    found = gather()
    assert (found.results, found.failures) == ([], [])


def test_pages_are_fetched_down_to_the_depth(gather, engine):
    engine.holds = documents(150)
    assert [result.title for result in gather().results] == [f"Page {n}" for n in range(60)]


@pytest.mark.parametrize("status", [400, 403, 500])
def test_an_error_is_named(gather, engine, status):
    engine.answer = lambda asked: Raw(b"{}", status)
    assert f"HTTP {status}" in the_failure(gather())


@pytest.mark.parametrize("reply", [HANG, Raw(b" " * 200, drip=0.05)], ids=["hang", "trickle"])
def test_a_slow_reply_is_given_up_at_the_deadline(kind, engine, tmp_path, reply):
    engine.answer = lambda asked: reply
    source = {"kind": kind, "url": engine.url, "key": KEY}
    with opened_sources(tmp_path, source, source_seconds=0.15) as gather:
        started = time.monotonic()
        assert "timed out" in the_failure(gather())
        assert time.monotonic() - started < 1


def test_a_malformed_reply_is_named(gather, engine, kind):
    cut = json.dumps({"results": [{"title": "cut"}]}).encode()[:-5]
    for body in [
        b"",
        b"<html>",
        cut,
        b"null",
        b"7",
        b"{}",
        b"[7]",
        b'{"results": 7}',
        b"[" * 99_999,
    ]:
        engine.answer = lambda asked, body=body: Raw(body)
        assert "malformed" in the_failure(gather()), body[:20]


def test_an_oversized_reply_is_refused_even_if_it_is_small_when_packed(gather, engine):
    large = b" " * 600_000 + b"{}"
    for reply in [Raw(large), Raw(gzip.compress(large), headers={"Content-Encoding": "gzip"})]:
        engine.answer = lambda asked, reply=reply: reply
        assert "too large" in the_failure(gather())


def test_a_packed_reply_is_read(gather, engine):
    usual, packed = engine.answer, {"Content-Encoding": "gzip"}
    engine.answer = lambda asked: Raw(gzip.compress(json.dumps(usual(asked)).encode()), 200, packed)
    assert len(gather().results) == 3


def test_a_redirect_is_not_followed(gather, engine):
    engine.answer = lambda asked: Raw(status=302, headers={"Location": f"{engine.url}/elsewhere"})
    assert "redirect" in the_failure(gather())
    assert all(asked.path != "/elsewhere" for asked in engine.asked)


def test_a_server_that_is_down_is_named(kind, tmp_path):
    source = {"kind": kind, "url": f"http://127.0.0.1:{free_port()}", "key": KEY}
    with opened_sources(tmp_path, source) as gather:
        assert the_failure(gather()) == "cannot be reached"


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(gather, engine, as_date):
    until = formatdate(time.time() + 100, usegmt=True) if as_date else "100"
    engine.answer = lambda asked: Raw(status=429, headers={"Retry-After": until})
    assert "HTTP 429" in the_failure(gather())
    before = len(engine.asked)
    assert "pause" in the_failure(gather())
    assert len(engine.asked) == before


def test_odd_text_is_read_and_bounded(gather, engine):
    engine.holds = [documents(1)[0] | {"title": "half \ud83d pair\0", "text": "word " * 20_000}]
    [result] = gather().results
    assert result.title == "half pair"
    assert len(result.snippet) < 300


def test_the_key_is_sent_and_never_shown(gather, engine, caplog):
    caplog.set_level(logging.DEBUG)
    shown = [gather()]
    assert KEY in f"{engine.asked[0].headers} {engine.asked[0].params}"
    echo = {
        "error": {"code": KEY, "info": KEY},
        "unresponsive_engines": [[KEY, KEY]],
        "results": [],
    }
    for status in (200, 302, 401):
        reply = Raw(json.dumps(echo).encode(), status, {"Location": f"/?key={KEY}"})
        engine.answer = lambda asked, reply=reply: reply
        shown.append(gather())
    assert shown[-1].failures
    assert KEY not in f"{shown} {caplog.text}"
