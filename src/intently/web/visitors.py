"""Who is at the browser, by its cookie or by a proxy's word."""

from litestar import Response

from intently.errors import UnavailableError
from intently.service.accounts import new_session
from intently.service.browsing import Browsing
from intently.web import proxy
from intently.web.prefix import ROOT
from intently.web.signing import VISITOR_SECONDS
from intently.web.site import AnyRequest, site_of

COOKIE = "intently"


class Visitor:
    def __init__(self, request: AnyRequest, *, is_searching: bool = False) -> None:
        site = site_of(request)
        session, self.needs_cookie = site.signatures.session(request.cookies.get(COOKIE, ""))
        self.session = session or new_session()
        self.form_token = site.signatures.form_token(self.session)
        name = proxy.named_user(request)
        self.is_named_by_proxy = bool(name)
        try:
            self.account = (
                site.accounts.vouched_for(name) if name else site.accounts.of_session(self.session)
            )
        except UnavailableError:
            if not is_searching:  # nothing else may be done in the wrong name
                raise
            self.account = None
        self.browsing = Browsing(
            site.home, self.account.name if self.account else None, self.session
        )


def visitor_of(request: AnyRequest, *, is_searching: bool = False) -> Visitor:
    if "visitor" not in request.state:
        request.state.visitor = Visitor(request, is_searching=is_searching)
    visitor: Visitor = request.state.visitor
    return visitor


def set_cookie(request: AnyRequest, response: Response[str], name: str, value: str) -> None:
    path, secure = str(ROOT) or "/", proxy.is_https(request)
    response.set_cookie(
        name, value, VISITOR_SECONDS, path=path, httponly=True, secure=secure, samesite="lax"
    )


def set_session(request: AnyRequest, response: Response[str], session: str) -> None:
    set_cookie(request, response, COOKIE, site_of(request).signatures.cookie(session))
