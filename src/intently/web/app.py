"""The ASGI application."""

from litestar import Litestar, get
from litestar.datastructures import State
from litestar.logging import LoggingConfig

from intently.service.intently import Intently
from intently.web import failures
from intently.web.api import api
from intently.web.guards import known_host
from intently.web.openapi import openapi, openapi_config
from intently.web.pages import pages, static
from intently.web.site import Site
from intently.web.tracking import track


@get("/healthz")
async def healthz() -> dict[str, str]:
    """Answers once the server is ready to rank."""
    return {"status": "ok"}


def create_app(intently: Intently) -> Litestar:
    intently.installation.ranker.warm_up()
    return Litestar(
        [api, pages, static, track, healthz, openapi],
        guards=[known_host],
        state=State({"site": Site(intently)}),
        exception_handlers=failures.HANDLERS,
        openapi_config=openapi_config(),
        request_max_body_size=intently.installation.settings.max_request_bytes,
        logging_config=LoggingConfig(
            configure_root_logger=False,
            log_exceptions="always",
            disable_stack_trace={*failures.HANDLERS},
        ),
    )
