"""What a browser sends: a form, or the options in an address."""

from typing import TypeVar
from urllib.parse import parse_qsl

import msgspec
from litestar.exceptions import PermissionDeniedException

from intently.errors import InputError
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import visitor_of

T = TypeVar("T")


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


def query_as(request: AnyRequest, kind: type[T]) -> T:
    """A form sends its empty fields too, and they stand for the default."""
    return options_as({key: value for key, value in request.query_params.items() if value}, kind)
