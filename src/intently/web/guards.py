"""Who may ask: the Host header, the API key, browsers' rate limit, and the tracker's origins."""

from hmac import compare_digest

from litestar.exceptions import HTTPException, NotAuthorizedException, PermissionDeniedException
from litestar.handlers import BaseRouteHandler

from intently.web.proxy import client_address
from intently.web.site import AnyConnection, Site, site_of

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def is_known_host(site: Site, host: str) -> bool:
    """Without this, any web page could reach a loopback server by DNS rebinding."""
    name = (host if host.endswith("]") else host.rsplit(":", 1)[0]).lower()
    return name in LOOPBACK_NAMES or name in map(str.lower, site.settings.allowed_hosts)


def is_api_key(site: Site, authorization: str) -> bool:
    scheme, _, key = authorization.partition(" ")
    return scheme.lower() == "bearer" and compare_digest(
        key.strip().encode("latin-1"), site.api_key
    )


async def known_host(connection: AnyConnection, _: BaseRouteHandler) -> None:
    host = connection.headers.get("host", "")
    if not is_known_host(site_of(connection), host):
        message = f"the Host header {host!r} is not in `allowed_hosts` in intently.toml"
        raise HTTPException(message, status_code=400)


async def api_key_given(connection: AnyConnection, _: BaseRouteHandler) -> None:
    if not is_api_key(site_of(connection), connection.headers.get("authorization", "")):
        raise NotAuthorizedException(
            "send the API key as `Authorization: Bearer KEY`",
            headers={"WWW-Authenticate": "Bearer"},
        )


async def within_browser_limit(connection: AnyConnection, _: BaseRouteHandler) -> None:
    site_of(connection).browser_limit.count(client_address(connection))


def _plain(origin: str) -> str:
    origin = origin.lower().removesuffix("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


async def listed_origin(connection: AnyConnection, _: BaseRouteHandler) -> None:
    headers = connection.headers
    origin, host = headers.get("origin", ""), headers.get("host", "")
    # A proxy hides the scheme, and may rewrite Host. Then the browser's own word settles it.
    allowed = (f"http://{host}", f"https://{host}", *site_of(connection).settings.tracker_origins)
    if headers.get("sec-fetch-site") != "same-origin" and _plain(origin) not in map(
        _plain, allowed
    ):
        raise PermissionDeniedException(
            f"the Origin header {origin!r} is not in `tracker_origins` in intently.toml"
        )
