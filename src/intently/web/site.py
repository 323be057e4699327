"""What every handler needs."""

import os
from ipaddress import ip_address, ip_network
from typing import Any, cast

from litestar import Request
from litestar.connection import ASGIConnection

from intently.service.accounts import Accounts
from intently.service.api_key import api_key
from intently.service.demo import is_demo
from intently.service.intently import Intently
from intently.service.schedule import Finisher
from intently.store.secrets import secret
from intently.web.first_views import FirstViews
from intently.web.rate_limit import LoginThrottle, RateLimit
from intently.web.signing import Signatures

AnyConnection = ASGIConnection[Any, Any, Any, Any]
AnyRequest = Request[Any, Any, Any]


class Site:
    def __init__(self, intently: Intently, address: str) -> None:
        self.intently, self.home = intently, intently.installation
        self.settings = self.home.settings
        self.is_on_loopback = ip_address(address).is_loopback
        self.api_key = os.fsencode(api_key(self.home))
        self.signatures = Signatures(secret(self.home.database, "signing"))
        self.browser_limit = RateLimit(self.settings.browser_requests_per_minute)
        self.accounts, self.login_throttle = Accounts(self.home), LoginThrottle()
        self.sign_up_limit = RateLimit(30, 60, "attempts to register")
        self.erasure_limit = RateLimit(200, 60, "deletions")
        self.finisher = Finisher(self.home.folder)
        self.proxies = [ip_network(proxy, strict=False) for proxy in self.settings.trusted_proxies]
        self.first_views = FirstViews()
        self.is_demo = is_demo(self.home)


def site_of(connection: AnyConnection) -> Site:
    return cast(Site, connection.app.state["site"])
