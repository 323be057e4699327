"""Sending a browser on, and never off this site."""

import re

from litestar import Response
from litestar.response import Redirect

from intently.web.prefix import ROOT

_UPWARDS = re.compile(r"[^?#]*/(\.|%2e){2} *([/?#]|$)", re.IGNORECASE)


def local_path(wanted: str) -> str:
    """Browsers read a backslash as a slash, and drop tabs and line breaks. `..` would leave the prefix."""
    is_plain = wanted.isascii() and wanted.isprintable() and "\\" not in wanted
    is_inside = wanted[:1] == "/" and wanted[1:2] != "/" and not _UPWARDS.match(wanted)
    return wanted if is_plain and is_inside else "/"


def go_to(path: str) -> Response[str]:
    return Redirect(f"{ROOT}{local_path(path)}", status_code=303)
