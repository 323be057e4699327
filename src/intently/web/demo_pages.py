"""The demo's sample accounts: two profiles side by side, or any to try on."""

from litestar import Response, get, post
from litestar.exceptions import NotFoundException
from litestar.params import FromQuery, RawBody

from intently.service import demo
from intently.web import proxy
from intently.web.account_pages import enter
from intently.web.forms import form_of
from intently.web.rendering import render
from intently.web.site import AnyRequest, site_of


def operator_to_try(request: AnyRequest) -> str | None:
    """Only on this machine, as the operator sees what every visitor searched for."""
    return demo.OPERATOR if proxy.is_local(request) else None


@get("/compare", sync_to_thread=True)
def compare(request: AnyRequest, q: FromQuery[str] = "") -> Response[str]:
    site = site_of(request)
    if not site.is_demo:
        raise NotFoundException
    q = q.strip() or "python"
    replies = {user: site.intently.search(q, user=user, record=False) for user in demo.PROFILES}
    return render(
        request,
        "compare.html",
        query=q,
        replies=replies,
        samples=demo.QUERIES,
        profiles=demo.PROFILES,
    )


@post("/try", sync_to_thread=True)
def try_profile(request: AnyRequest, body: RawBody) -> Response[str]:
    site, form = site_of(request), form_of(request, body)
    if not site.is_demo or form.get("user", "") not in (*demo.PROFILES, operator_to_try(request)):
        raise NotFoundException
    account = site.accounts.vouched_for(form["user"])
    return enter(request, account, form.get("back", ""), joining=False)
