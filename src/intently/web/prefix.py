"""Serving under `path_prefix`.

Inside the application, paths never hold it. It is taken off a request, and put back on an address
only where that goes to the browser.
"""

from contextvars import ContextVar
from typing import Any

_PREFIX = ContextVar("path_prefix", default="")


class _Root:
    """Prints as the prefix of the request in hand, even in a macro, which sees no page's values."""

    def __str__(self) -> str:
        return _PREFIX.get()

    __html__ = __str__  # the setting allows no character that needs escaping


ROOT = _Root()


def under_prefix(app: Any, prefix: str) -> Any:
    """A path without the prefix is served too, for programs that do not go through the proxy."""

    async def without_prefix(scope: Any, receive: Any, send: Any) -> None:
        _PREFIX.set(prefix)
        if f"{scope.get('path')}/".startswith(f"{prefix}/"):
            scope["path"] = scope["path"].removeprefix(prefix) or "/"
            scope["raw_path"] = scope["raw_path"].removeprefix(prefix.encode()) or b"/"
        await app(scope, receive, send)

    return without_prefix if prefix else app
