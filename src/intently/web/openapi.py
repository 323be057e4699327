"""The API's description at /openapi.json."""

from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Litestar, get
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme
from litestar.routes import HTTPRoute

from intently.web.failures import ErrorBody
from intently.web.site import AnyRequest

_REFERENCE = "#/components/schemas/{name}"


def openapi_config() -> OpenAPIConfig:
    key = SecurityScheme(type="http", scheme="bearer")
    return OpenAPIConfig(
        "Intently",
        version("intently"),
        components=Components(security_schemes={"key": key}),
        use_handler_docstrings=True,
        render_plugins=[],  # the viewers load their scripts from a CDN
        enabled_endpoints=set(),
    )


def describe_api(app: Litestar) -> dict[str, Any]:
    """Litestar gives the paths. msgspec gives the bodies, as it is what reads and writes them."""
    document = app.openapi_schema.to_schema()
    schemas: dict[str, Any] = {}

    def content(kind: Any) -> dict[str, Any]:
        (schema,), named = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
        schemas.update(named)
        return {"application/json": {"schema": schema}}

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
                reply = content(handler.parsed_fn_signature.return_type.annotation)
                operation["responses"] = {
                    "200": {"description": "Done", "content": reply},
                    "default": {"description": "Why it failed", "content": content(ErrorBody)},
                }
    document["components"]["schemas"] = schemas
    return document


@get("/openapi.json", sync_to_thread=True, include_in_schema=False)
def openapi(request: AnyRequest) -> dict[str, Any]:
    return describe_api(request.app)
