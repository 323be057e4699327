"""What a reverse proxy says of a request. It is believed only from `trusted_proxies`."""

from contextlib import suppress
from ipaddress import ip_address

from intently.web.site import AnyConnection, site_of


def _peer(connection: AnyConnection) -> str:
    return connection.client.host if connection.client else ""


def _vouched(connection: AnyConnection, header: str) -> str:
    """The last value, as any before it may be the client's own."""
    if values := connection.headers.getall(header, []):
        with suppress(ValueError):
            peer = ip_address(_peer(connection))
            peer = getattr(peer, "ipv4_mapped", None) or peer
            if any(peer in network for network in site_of(connection).proxies):
                return str(values[-1].strip())
    return ""


def client_address(connection: AnyConnection) -> str:
    forwarded = _vouched(connection, "x-forwarded-for").rpartition(",")[2].strip()
    return forwarded[:64] or _peer(connection)


def is_https(connection: AnyConnection) -> bool:
    return "https" in (connection.scope["scheme"], _vouched(connection, "x-forwarded-proto"))


def named_user(connection: AnyConnection) -> str:
    header = site_of(connection).settings.identity_header
    name = _vouched(connection, header) if header else ""
    return name.encode("latin-1").decode(errors="backslashreplace")


def is_local(connection: AnyConnection) -> bool:
    """Whether nothing suggests that other machines can reach the server."""
    site = site_of(connection)
    is_forwarded = any(
        name in connection.headers for name in ("x-forwarded-for", "forwarded", "x-real-ip")
    )
    is_shared = site.settings.allowed_hosts or site.settings.identity_header
    return site.is_on_loopback and not (is_shared or is_forwarded)
