"""The ASGI application."""

from litestar import Litestar, Router
from litestar.datastructures import State

from intently.service.intently import Intently
from intently.web import (
    account_pages,
    browser_search,
    dashboard_pages,
    data_pages,
    demo_pages,
    failures,
    marking,
    pages,
    preferences,
    profile_pages,
    study_pages,
    survey_pages,
)
from intently.web.api import api, healthz
from intently.web.assets import asset
from intently.web.guards import known_host, within_browser_limit
from intently.web.metrics import metrics
from intently.web.openapi import openapi
from intently.web.site import Site
from intently.web.tracking import track
from intently.web.watching import keep_error

FORM_BYTES = 64_000


def _pages() -> Router:
    handlers = [
        *(pages.home_page, pages.search_page, pages.stored_page, pages.preview, marking.mark),
        *(survey_pages.survey_page, survey_pages.answer, survey_pages.decline),
        *(browser_search.description, browser_search.complete),
        *(preferences.preferences_page, preferences.save_preferences),
        *(account_pages.login_page, account_pages.log_in, account_pages.log_out),
        *(account_pages.register_page, account_pages.register, account_pages.change_password),
        *(profile_pages.profile_page, profile_pages.edit_profile),
        *(profile_pages.welcome_page, profile_pages.choose_interests),
        *(data_pages.history_page, data_pages.download),
        *(data_pages.delete_search, data_pages.delete_everything),
        *(dashboard_pages.dashboard_page, dashboard_pages.goals_page),
        *(demo_pages.compare, demo_pages.try_profile),
        *study_pages.HANDLERS,
    ]
    return Router(
        "/",
        route_handlers=handlers,
        guards=[within_browser_limit],
        request_max_body_size=FORM_BYTES,
    )


def create_app(intently: Intently, address: str = "127.0.0.1") -> Litestar:
    intently.installation.ranker.warm_up()
    intently.installation.sources.names()  # loads what the first search would wait for
    return Litestar(
        [api, _pages(), asset, track, healthz, metrics, openapi],
        guards=[known_host],
        state=State({"site": Site(intently, address)}),
        exception_handlers=failures.HANDLERS,
        openapi_config=None,
        request_max_body_size=intently.installation.settings.max_request_bytes,
        logging_config=None,  # it would write the path and the exception's message
        after_exception=[keep_error],
    )
