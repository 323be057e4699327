"""Who may ask: the Host header, the API key, and browsers' rate limit."""

from hmac import compare_digest

from litestar.exceptions import HTTPException, NotAuthorizedException
from litestar.handlers import BaseRouteHandler

from intently.web.site import AnyConnection, site_of

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


async def known_host(connection: AnyConnection, _: BaseRouteHandler) -> None:
    """Without this, any web page could reach a loopback server by DNS rebinding."""
    host = connection.headers.get("host", "").lower()
    name = host if host.endswith("]") else host.rsplit(":", 1)[0]
    allowed = site_of(connection).settings.allowed_hosts
    if name not in LOOPBACK_NAMES and name not in map(str.lower, allowed):
        message = f"the Host header {name!r} is not in `allowed_hosts` in intently.toml"
        raise HTTPException(message, status_code=400)


async def api_key_given(connection: AnyConnection, _: BaseRouteHandler) -> None:
    scheme, _space, key = connection.headers.get("authorization", "").partition(" ")
    given = key.strip().encode("latin-1")
    if scheme.lower() != "bearer" or not compare_digest(given, site_of(connection).api_key):
        raise NotAuthorizedException(
            "send the API key as `Authorization: Bearer KEY`",
            headers={"WWW-Authenticate": "Bearer"},
        )


async def within_browser_limit(connection: AnyConnection, _: BaseRouteHandler) -> None:
    site_of(connection).browser_limit.count(connection.client.host if connection.client else "")
