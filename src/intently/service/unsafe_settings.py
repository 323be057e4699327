"""Settings that are allowed, but seldom meant."""

from collections.abc import Iterator
from ipaddress import ip_network
from urllib.parse import urlsplit

from intently.service.api_key import KEY_VARIABLE, key_in_environment
from intently.service.demo import is_demo
from intently.service.installation import Installation

SHORTEST_KEY = 16


def unsafe_settings(home: Installation) -> Iterator[tuple[str, str]]:
    """Each with its advice."""
    settings = home.settings
    if 0 < len(key_in_environment()) < SHORTEST_KEY:
        yield f"{KEY_VARIABLE} is short", f"Use {SHORTEST_KEY} random characters or more"
    if home.folder.stat().st_mode & 0o007:
        yield "Every user of this machine may open the data folder", "Run `chmod o-rwx` on it"
    for proxy in settings.trusted_proxies:
        network = ip_network(proxy, strict=False)
        if (
            network.num_addresses > (1 if settings.identity_header else 256)
            and not network.is_loopback
        ):
            claim = "log in as anyone" if settings.identity_header else "evade the rate limits"
            yield f"Any machine in {proxy} can {claim}", "List only the proxy in `trusted_proxies`"
    if settings.allowed_hosts and settings.sign_up:
        yield (
            "Anyone who reaches the site can make an account",
            "Remove `sign_up`, unless you mean it",
        )
    if settings.allowed_hosts and is_demo(home):
        yield "This is a demo's folder, open to other machines", "Serve real users from another one"
    for source in settings.sources:
        try:
            url = urlsplit(source.url)
        except ValueError:
            continue  # the check of the sources names it
        is_in_clear = url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1")
        if is_in_clear and (source.key or source.key_env or url.password):
            yield f"The key of {source.name or source.kind} travels unencrypted", "Use https"
