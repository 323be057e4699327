"""The style sheets, scripts and icons."""

from importlib.resources import files

from litestar import Response, get
from litestar.params import FromPath

from intently.errors import NotFoundError

MEDIA_TYPES = {"svg": "image/svg+xml", "css": "text/css", "js": "text/javascript"}
_FILES = {file.name: file for file in (files("intently.web") / "static").iterdir()}


@get("/static/{name:str}", sync_to_thread=True)
def asset(name: FromPath[str]) -> Response[bytes]:
    if name not in _FILES:
        raise NotFoundError("there is no such file")
    return Response(
        _FILES[name].read_bytes(),
        media_type=MEDIA_TYPES[name.rpartition(".")[2]],
        headers={"Cache-Control": "max-age=600"},
    )
