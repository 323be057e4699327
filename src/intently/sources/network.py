"""HTTP on a loop of its own, where a deadline can cancel a request at any point."""

import asyncio
import json
import logging
import threading
import time
import zlib
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import aclosing, suppress
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import Any, TypeVar

import httpx

from intently.settings import SourceSettings
from intently.sources.engine import Request, SourceError

T = TypeVar("T")
THREAD = "intently-sources"
LONGEST_PAUSE = 3600
_HEADERS = {
    "User-Agent": f"Intently/{version('intently')} (self-hosted meta-search) httpx/{httpx.__version__}",
    "Accept": "application/json",
    "Accept-Encoding": "gzip",
}

# These log URLs and headers, which hold keys and people's queries.
for _logger in ("httpx", "httpcore.http11"):
    logging.getLogger(_logger).addFilter(lambda record: record.threadName != THREAD)


class StatusError(Exception):
    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        self.pause = min(_seconds(response.headers.get("Retry-After", "")), LONGEST_PAUSE)


def _seconds(retry_after: str) -> float:
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(retry_after)
        return mktime_tz(date) - time.time() if date else int(retry_after)
    return 0


class Network:
    def __init__(self) -> None:
        self._client = httpx.AsyncClient(
            timeout=None,
            # With a limit, one hanging source could take the others' connections.
            limits=httpx.Limits(
                max_connections=None, max_keepalive_connections=50, keepalive_expiry=30
            ),
            mounts={"all://127.0.0.1": None, "all://localhost": None},  # never through a proxy
        )
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name=THREAD, daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self) -> None:
        if not self._loop.is_closed():
            self.start(self._finish()).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _finish(self) -> None:
        await asyncio.gather(
            *asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True
        )
        await self._client.aclose()
        await self._loop.shutdown_asyncgens()

    async def json(self, request: Request, source: SourceSettings) -> Any:
        """The engine's own parameters win over the source's. No cookie is sent, no redirect followed."""
        headers = httpx.Headers(_HEADERS)  # unlike a dictionary, it ignores the case of names
        headers.update(source.headers)
        headers.update(request.headers)
        built = httpx.Request(
            "GET" if request.body is None else "POST",
            httpx.URL(request.url).copy_merge_params(source.params | request.params),
            headers=headers,
            json=request.body,
        )
        try:
            async with aclosing(await self._client.send(built, stream=True)) as response:
                if not response.is_success:
                    raise StatusError(response)
                body = await _read(response, source.max_reply_bytes)
        except httpx.ConnectError as error:
            is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            raise SourceError(
                "has an untrusted certificate" if is_untrusted else "cannot be reached"
            ) from None
        except httpx.TransportError as error:
            raise SourceError(f"the connection failed ({type(error).__name__})") from None
        # Unlike msgspec, this reads half a surrogate pair, which engines leave when they cut a text.
        return json.loads(body.decode("utf-8-sig", "replace"))


async def _read(response: httpx.Response, limit: int) -> bytearray:
    """httpx would unpack each piece whole, however large it turned out."""
    is_packed = response.headers.get("Content-Encoding", "").lower() == "gzip"
    body, unpacker = bytearray(), zlib.decompressobj(zlib.MAX_WBITS | 16)
    async for piece in response.aiter_raw():
        body += unpacker.decompress(piece, limit + 1 - len(body)) if is_packed else piece
        if max(len(body), response.num_bytes_downloaded) > limit:
            raise SourceError(f"sent too large a reply: `max_reply_bytes` is {limit:,}")
    return body
