"""An engine's title or snippet as plain text."""

import html
import re

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>")


def without_markup(snippet: str) -> str:
    """Engines highlight with tags, and some escape their text twice."""
    if "&" in snippet:
        snippet = html.unescape(html.unescape(snippet))
    return _TAG.sub("", snippet) if "<" in snippet else snippet
