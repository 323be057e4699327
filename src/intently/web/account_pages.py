"""Registering, logging in and out, and changing a password."""

from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.exceptions import PermissionDeniedException
from litestar.params import FromQuery, RawBody

from intently.errors import InputError
from intently.records.accounts import Account
from intently.service.accounts import new_session
from intently.store.accounts import key_of
from intently.web import proxy
from intently.web.forms import form_of
from intently.web.redirects import go_to, local_path
from intently.web.rendering import render
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import set_session, visitor_of


def _is_sign_up_open(request: AnyRequest) -> bool:
    chosen = site_of(request).settings.sign_up
    return proxy.is_local(request) if chosen is None else chosen


def _form(
    request: AnyRequest, template: str, back: str, name: str = "", message: str = ""
) -> Response[str]:
    return render(
        request,
        template,
        status=400 if message else 200,
        here=local_path(back),
        name=name,
        message=message,
        is_open=_is_sign_up_open(request),
    )


def enter(
    request: AnyRequest, account: Account, back: str, *, joining: bool = True
) -> Response[str]:
    session = site_of(request).accounts.log_in(
        account, visitor_of(request).session, joining=joining
    )
    response = go_to(back if account.is_welcomed else "/welcome?" + urlencode({"back": back}))
    set_session(request, response, session)
    return response


def _verified(request: AnyRequest, name: str, password: str) -> Account | None:
    site, attempt = site_of(request), (proxy.client_address(request), key_of(name))
    site.login_throttle.attempt(*attempt)
    if account := site.accounts.verify(name, password):
        site.login_throttle.succeeded(*attempt)
    return account


@get("/login", sync_to_thread=True)
def login_page(request: AnyRequest, back: FromQuery[str] = "/") -> Response[str]:
    return _form(request, "login.html", back)


@post("/login", sync_to_thread=True)
def log_in(request: AnyRequest, body: RawBody) -> Response[str]:
    form = form_of(request, body)
    name, back = form.get("name", ""), form.get("back", "")
    if account := _verified(request, name, form.get("password", "")):
        return enter(request, account, back)
    return _form(request, "login.html", back, name, "the name or the password is wrong")


@get("/register", sync_to_thread=True)
def register_page(request: AnyRequest, back: FromQuery[str] = "/") -> Response[str]:
    return _form(request, "register.html", back)


@post("/register", sync_to_thread=True)
def register(request: AnyRequest, body: RawBody) -> Response[str]:
    site, form = site_of(request), form_of(request, body)
    if not _is_sign_up_open(request):
        raise PermissionDeniedException("sign-up is closed here: ask the operator for an account")
    site.sign_up_limit.count(proxy.client_address(request))
    name, back = form.get("name", ""), form.get("back", "")
    try:
        account = site.accounts.add(name, form.get("password", ""), by_a_visitor=True)
    except InputError as error:
        return _form(request, "register.html", back, name, str(error))
    return enter(request, account, back)


@post("/logout", sync_to_thread=True)
def log_out(request: AnyRequest, body: RawBody) -> Response[str]:
    form_of(request, body)
    site_of(request).accounts.log_out(visitor_of(request).session)
    response = go_to("/")
    set_session(request, response, new_session())
    return response


@post("/password", sync_to_thread=True)
def change_password(request: AnyRequest, body: RawBody) -> Response[str]:
    form, account = form_of(request, body), visitor_of(request).account
    if not (account and _verified(request, account.name, form.get("old", ""))):
        raise InputError("the present password is wrong")
    site_of(request).accounts.set_password(account.name, form.get("password", ""))
    return enter(request, account, "/profile?done=password")
