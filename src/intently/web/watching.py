"""Around the whole application: counts and logs each request, and closes the installation at the end."""

from time import perf_counter
from typing import Any

from intently.service import journal
from intently.web.counts_folder import claim_and_clear
from intently.web.metrics import count_request
from intently.web.site import Site

CLIENT_LEFT = 499  # as nginx has it
_ERROR = "intently.error"


async def keep_error(error: Exception, scope: Any) -> None:
    """Litestar turns it into a reply, and the log needs it afterwards."""
    scope[_ERROR] = error


def _route(scope: Any) -> tuple[str, str]:
    """The method and the path's template: never anything that the client made up."""
    if template := scope.get("path_template"):
        return scope["method"], template
    if "route_handler" in scope:
        return scope["method"], "/"  # whose template is empty
    asked = scope["method"], scope["path"]
    return asked if asked == ("POST", "/v1/rank") else ("other", "other")  # the fast lane


class Watched:
    def __init__(self, app: Any, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return await self._live(scope, receive, send)
        status, start, end, has_left = 500, perf_counter(), 0.0, False

        def noting(message: Any) -> Any:
            nonlocal status, end
            status, end = message.get("status", status), perf_counter()
            return send(message)

        async def hearing() -> Any:
            nonlocal has_left
            message = await receive()
            has_left = has_left or (message["type"] == "http.disconnect" and not end)
            return message

        try:
            await self._app(scope, hearing, noting)
        except Exception as error:
            self._count(scope, status, perf_counter() - start, error)  # Uvicorn answers 500
        else:
            kept, status = scope.pop(_ERROR, None), CLIENT_LEFT if has_left else status
            self._count(scope, status, max(end - start, 0), kept if status >= 500 else None)

    def _count(self, scope: Any, status: int, seconds: float, error: Exception | None) -> None:
        method, route = _route(scope)
        has_failed = error is not None or status >= 500
        if has_failed or self._site.settings.log_requests:
            about = {"method": method, "route": route, "status": status}
            about["ms"] = round(seconds * 1000, 1)
            if has_failed:
                journal.failure("request", error, **about)
            else:
                journal.note("request", **about)
        count_request(method, route, status, seconds)

    async def _live(self, scope: Any, receive: Any, send: Any) -> None:
        async def attending() -> Any:
            message = await receive()
            if message["type"] == "lifespan.startup":
                claim_and_clear()
                journal.note("worker_start")
            else:
                self._close()
            return message

        await self._app(scope, attending, send)

    def _close(self) -> None:
        self._site.finisher.close()
        self._site.intently.close()
        journal.note("worker_stop")
