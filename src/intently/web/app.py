"""The ASGI application."""

from litestar import Litestar
from litestar.datastructures import State
from litestar.logging import LoggingConfig

from intently.service.intently import Intently
from intently.web import failures
from intently.web.api import api, healthz
from intently.web.assets import asset
from intently.web.guards import known_host
from intently.web.openapi import openapi
from intently.web.pages import pages
from intently.web.site import Site
from intently.web.tracking import track


def create_app(intently: Intently, address: str = "127.0.0.1") -> Litestar:
    intently.installation.ranker.warm_up()
    return Litestar(
        [api, pages, asset, track, healthz, openapi],
        guards=[known_host],
        state=State({"site": Site(intently, address)}),
        exception_handlers=failures.HANDLERS,
        openapi_config=None,
        request_max_body_size=intently.installation.settings.max_request_bytes,
        logging_config=LoggingConfig(
            configure_root_logger=False,
            log_exceptions="always",
            disable_stack_trace={*failures.HANDLERS, *range(400, 500)},
        ),
    )
