"""Who is at the browser, and the forms that they send."""

import re
from typing import TypeVar
from urllib.parse import parse_qsl

import msgspec
from litestar import Response
from litestar.exceptions import PermissionDeniedException
from litestar.response import Redirect

from intently.errors import InputError, UnavailableError
from intently.service.accounts import new_session
from intently.service.browsing import Browsing
from intently.web import proxy
from intently.web.prefix import ROOT
from intently.web.signing import VISITOR_SECONDS
from intently.web.site import AnyRequest, site_of

COOKIE = "intently"
_UPWARDS = re.compile(r"[^?#]*/(\.|%2e){2} *([/?#]|$)", re.IGNORECASE)
T = TypeVar("T")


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


def form_of(request: AnyRequest, body: bytes) -> dict[str, str]:
    """The only way to a form's fields, so that no handler can skip the check for forgery."""
    form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    token, session = form.pop("token", ""), visitor_of(request).session
    if not site_of(request).signatures.is_form_token(token, session):
        raise PermissionDeniedException(
            "the form is out of date, or cookies are off: reload the page and try again"
        )
    return form


def options_as(written: dict[str, str], kind: type[T]) -> T:
    """A language and a region may be in any letter case, or together as in `en-GB`."""
    language, _, region = written.get("language", "").partition("-")
    region = written.get("region", "").strip() or region
    try:
        place = {"language": language.lower(), "region": region.upper()}
        return msgspec.convert(written | place, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None


def local_path(wanted: str, otherwise: str = "/") -> str:
    """Browsers read a backslash as a slash, and drop tabs and line breaks. `..` would leave the prefix."""
    is_plain = wanted.isascii() and wanted.isprintable() and "\\" not in wanted
    is_inside = wanted[:1] == "/" and wanted[1:2] != "/" and not _UPWARDS.match(wanted)
    return wanted if is_plain and is_inside else otherwise


def go_to(path: str) -> Response[str]:
    return Redirect(f"{ROOT}{local_path(path)}", status_code=303)
