"""Errors as replies: JSON for programs, a page for people."""

from typing import Any

from litestar import Response
from litestar.exceptions import HTTPException
from msgspec import Struct

from intently.errors import InputError, NotFoundError, UnavailableError
from intently.web.rendering import render_for_anyone
from intently.web.site import AnyRequest, site_of

_STATUS: dict[type[Exception], int] = {InputError: 400, NotFoundError: 404, UnavailableError: 503}
_RETRY = {"Retry-After": "5"}


class ErrorBody(Struct):
    error: str


def explain(request: AnyRequest, error: Exception) -> Response[Any]:
    in_api = "/v1/" in request.scope["path"]
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
        if status == 413 and in_api:
            limit = site_of(request).settings.max_request_bytes
            message = f"the body is too large: the API takes {limit:,} bytes (`max_request_bytes`)"
        elif isinstance(error.extra, list):
            message = "; ".join(
                f"`{fault.get('key')}`: {fault.get('message')}" for fault in error.extra
            )
    else:
        status = next(code for kind, code in _STATUS.items() if isinstance(error, kind))
        message, headers = str(error), _RETRY if status == 503 else None
    if "text/html" in request.headers.get("accept", "") and not in_api:
        page = render_for_anyone("error.html", status=status, message=message)
        page.headers.update(headers or {})
        return page
    return Response(ErrorBody(message), status_code=status, headers=headers)


HANDLERS: dict[Any, Any] = dict.fromkeys([HTTPException, *_STATUS], explain)
