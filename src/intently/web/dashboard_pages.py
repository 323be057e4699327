"""The dashboard, for admins."""

from datetime import date
from urllib.parse import urlencode

from litestar import Response, get
from litestar.exceptions import PermissionDeniedException
from msgspec import Struct

from intently.errors import NotFoundError
from intently.records.days import date_of
from intently.records.events import Query
from intently.service.dashboard import recent_spans, span_of
from intently.service.goal_report import explore
from intently.web.dashboard_view import DashboardView
from intently.web.downloads import as_csv
from intently.web.forms import query_as
from intently.web.prefix import ROOT
from intently.web.redirects import go_to
from intently.web.rendering import render
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import visitor_of


class Asked(Struct, frozen=True):
    first: date | None = None
    last: date | None = None
    table: str = ""
    q: Query = ""
    context: Query = ""


def refuse_all_but_admins(request: AnyRequest) -> Response[str] | None:
    """The way to the login page, for someone who is not logged in."""
    account = visitor_of(request).account
    if account is None:
        back = f"{request.scope['path']}?{request.url.query}".removesuffix("?")
        return go_to("/login?" + urlencode({"back": back}))
    if not account.is_admin:
        raise PermissionDeniedException(
            "this page is for admins: `intently user promote NAME` makes one"
        )
    return None


@get("/dashboard", sync_to_thread=True)
def dashboard_page(request: AnyRequest) -> Response[str]:
    if refusal := refuse_all_but_admins(request):
        return refusal
    home, asked = site_of(request).home, query_as(request, Asked)
    view = DashboardView(home, span_of(asked.first, asked.last))
    dates = {"first": str(asked.first or ""), "last": str(asked.last or "")}
    if asked.table:
        if asked.table not in view.tables():
            raise NotFoundError(f"`table` is one of: {', '.join(view.tables())}")
        return as_csv(asked.table, view.csv(asked.table))
    with home.database.reading() as tx:
        recent = {
            days: {end: date_of(day) for end, day in span.items()}
            for days, span in recent_spans(tx).items()
        }
    values = view.values(lambda name: f"{ROOT}/dashboard?" + urlencode(dates | {"table": name}))
    return render(request, "dashboard.html", dates=dates, recent=recent, **values)


@get("/dashboard/goals", sync_to_thread=True)
def goals_page(request: AnyRequest) -> Response[str]:
    if refusal := refuse_all_but_admins(request):
        return refusal
    asked = query_as(request, Asked)
    return render(
        request, "goals.html", found=explore(site_of(request).home, asked.q, asked.context)
    )
