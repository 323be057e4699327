"""The API's description at /openapi.json."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Litestar, get
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme
from litestar.routes import HTTPRoute

from intently.web.api import api, healthz
from intently.web.failures import ErrorBody
from intently.web.prefix import ROOT

_REFERENCE = "#/components/schemas/{name}"
_TIME = {"type": ["integer", "string", "null"], "description": "Epoch milliseconds, or ISO 8601"}


def _config() -> OpenAPIConfig:
    key = SecurityScheme(type="http", scheme="bearer")
    return OpenAPIConfig(
        "Intently",
        version("intently"),
        components=Components(security_schemes={"key": key}),
        use_handler_docstrings=True,
    )


@cache
def describe_api() -> dict[str, Any]:
    """Litestar gives the paths. msgspec gives the bodies, as it is what reads and writes them."""
    # An application that is never served: Litestar's own viewers load their scripts from a CDN.
    app = Litestar([api, healthz], openapi_config=_config(), logging_config=None)
    document = app.openapi_schema.to_schema()
    schemas: dict[str, Any] = {}

    def content(kind: Any, media_type: str = "application/json") -> dict[str, Any]:
        (schema,), named = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
        schemas.update(named)
        return {media_type: {"schema": schema}}

    for route in app.routes:
        for handler in route.route_handlers if isinstance(route, HTTPRoute) else ():
            for method in handler.http_methods:
                if not (
                    operation := document["paths"].get(route.path_format, {}).get(method.lower())
                ):
                    continue
                if "body" in handler.opt:
                    operation["requestBody"] = {
                        "required": True,
                        "content": content(handler.opt["body"]),
                    }
                reply = (
                    content(handler.opt["lines"], "application/x-ndjson")
                    if "lines" in handler.opt
                    else content(handler.parsed_fn_signature.return_type.annotation)
                )
                operation["responses"] = {
                    "200": {"description": "Done", "content": reply},
                    "default": {"description": "Why it failed", "content": content(ErrorBody)},
                }
    for schema in schemas.values():
        if "time" in schema["properties"]:
            schema["properties"]["time"] = _TIME
    document["components"]["schemas"] = schemas
    return document


@get("/openapi.json", sync_to_thread=True)
def openapi() -> dict[str, Any]:
    return describe_api() | {"servers": [{"url": str(ROOT) or "/"}]}
