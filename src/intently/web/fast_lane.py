"""A short cut past the framework for a well-formed `POST /v1/rank`, a sixth of whose time it took.

Any other request, and any that fails, goes to the application as if this were not here.
This runs on the event loop, so a search that must wait for the write lock goes there too, to a thread.
"""

from typing import Any

import msgspec
from litestar import Litestar

from intently.errors import IntentlyError
from intently.logs.native import parse_rank_request
from intently.web.guards import is_api_key, is_known_host
from intently.web.site import Site

_encode = msgspec.json.Encoder().encode


class FastLane:
    def __init__(self, app: Litestar) -> None:
        self._app = app
        self._site: Site = app.state["site"]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not self._is_ranking(scope):
            return await self._app(scope, receive, send)
        messages = [await receive()]
        while messages[-1].get("more_body"):
            messages.append(await receive())
        try:
            request = parse_rank_request(
                b"".join([message.get("body", b"") for message in messages])
            )
            reply, tidy_up = self._site.home.ranker.rank_first(request, hurried=True)
        except IntentlyError:

            async def again() -> Any:
                return messages.pop(0) if messages else await receive()

            return await self._app(scope, again, send)
        body = _encode(reply)
        headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})
        return tidy_up()

    def _is_ranking(self, scope: Any) -> bool:
        if (scope.get("method"), scope.get("path")) != ("POST", "/v1/rank"):
            return False
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        size = headers.get(b"content-length", "")
        return (
            size.isdecimal()
            and int(size) <= self._site.settings.max_request_bytes
            and b"transfer-encoding" not in headers
            and is_known_host(self._site, headers.get(b"host", ""))
            and is_api_key(self._site, headers.get(b"authorization", ""))
        )
