"""What Uvicorn's quick HTTP parser lacks: limits on a request's head, and patience with real clients."""

import asyncio
import string
from typing import Any
from urllib.parse import quote_from_bytes

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEAD_BYTES, HEAD_SECONDS = 65_536, 30


def _with_address_encoded(request: bytes) -> bytes:
    """curl sends `?q=café` as it was typed, which the parser would refuse."""
    line = request[: max(request.find(b"\r\n"), 0)]
    if line.isascii():
        return request
    return quote_from_bytes(line, " " + string.punctuation).encode() + request[len(line) :]


class Connection(HttpToolsProtocol):
    _unplaced = 0  # bytes since a head last ended, or a piece of a body came
    _overdue: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._overdue = self.loop.call_later(HEAD_SECONDS, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_waiting()

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        if not (self._unplaced or (self.cycle and self.cycle.more_body)):
            data = _with_address_encoded(data)
        self._unplaced += len(data)
        try:
            while data_left := self._feed(data):
                data = data_left
        except httptools.HttpParserError:
            self.send_400_response("That is not an HTTP request.")
            return
        # A reply may have gone before the body came, and then nothing else would end the wait.
        if self._unplaced or (self.cycle and self.cycle.response_complete):
            self._overdue = self._overdue or self.loop.call_later(
                HEAD_SECONDS, self.transport.close
            )
            if self._unplaced > HEAD_BYTES:
                self.send_400_response(f"The address and headers are over {HEAD_BYTES:,} bytes.")

    def _feed(self, data: bytes) -> bytes:
        """Returns what follows an offer to upgrade, once that request has been begun again without it.

        Java's client offers HTTP/2 with every request, and the parser would then drop the body.
        """
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if (method := self.parser.get_method()) == b"CONNECT":
                raise httptools.HttpParserError from None
            kept = b"".join(b"%b: %b\r\n" % pair for pair in self.headers if pair[0] != b"upgrade")
            self.parser = httptools.HttpRequestParser(self)
            self.parser.feed_data(b"%b %b HTTP/1.1\r\n%b\r\n" % (method, self.url, kept))
            return data[upgrade.args[0] :]
        return b""

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._stop_waiting()
            super().on_headers_complete()
            self.headers = []  # or a trailer would pass for a header that a proxy vouches for

    def on_body(self, body: bytes) -> None:
        self._stop_waiting()
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._stop_waiting()
            super().on_message_complete()
            self.cycle.more_body = False  # Uvicorn leaves it if the reply has gone already

    def _stop_waiting(self) -> None:
        self._unplaced = 0
        if self._overdue:
            self._overdue.cancel()
            self._overdue = None
