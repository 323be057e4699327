"""The style sheet, the script and the icon."""

from importlib.resources import files

from litestar import Response, get
from litestar.params import FromPath

from intently.errors import NotFoundError

MEDIA_TYPES = {"icon.svg": "image/svg+xml", "site.css": "text/css", "tracker.js": "text/javascript"}


@get("/static/{name:str}", sync_to_thread=True)
def asset(name: FromPath[str]) -> Response[bytes]:
    if name not in MEDIA_TYPES:
        raise NotFoundError("there is no such file")
    return Response(
        (files("intently.web") / "static" / name).read_bytes(),
        media_type=MEDIA_TYPES[name],
        headers={"Cache-Control": "max-age=600"},
    )
