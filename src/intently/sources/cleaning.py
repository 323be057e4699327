"""What an engine sent, as results of bounded, plain, valid text."""

import re
from collections.abc import Collection
from itertools import islice
from math import isfinite
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from intently.records.events import Fields, Result
from intently.records.identity import digest, short_id
from intently.records.roles import as_text
from intently.sources.engine import Hit
from intently.sources.images import image_result
from intently.text.snippets import QueryMatcher

LONGEST_TITLE, LONGEST_TEXT, LONGEST_LINK, LONGEST_IMAGE = 300, 10_000, 8192, 50_000
MOST_FIELDS, MOST_VALUES, LONGEST_VALUE = 40, 30, 300
_BROKEN = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_BLOCK = re.compile(r"(?i)(?=</?(?:p|br|div|li|t[dh]|h\d)\b)")


def plain(value: Any, longest: int = LONGEST_TITLE, *, html: bool = False) -> str:
    text = as_text(value)
    text = _BROKEN.sub("", text[:LONGEST_TEXT]) if isinstance(text, str) else ""
    if html and ("<" in text or "&" in text):
        tree = LexborHTMLParser(_BLOCK.sub(" ", text))
        tree.strip_tags(["script", "style"])
        text = tree.text()
    return " ".join(text.split())[:longest]


def _exact(value: Any, longest: int = LONGEST_LINK) -> str:
    """A link or an id is of use only whole."""
    text = as_text(value, first_only=True)
    return (
        text if isinstance(text, str) and len(text) <= longest and not _BROKEN.search(text) else ""
    )


def _picture(value: Any) -> str:
    """Some of SearXNG's engines leave out the scheme."""
    address = _exact(value, LONGEST_IMAGE)
    return f"https:{address}" if address.startswith("//") else address


def _is_small(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_exact(value, LONGEST_VALUE))
    return (
        abs(value) < 2**63
        if isinstance(value, int)
        else isinstance(value, float) and isfinite(value)
    )


def _small_fields(fields: dict[str, Any]) -> Fields:
    """Prices and categories help to rank. Long texts, vectors and the engine's notes are left out."""
    kept = (
        (name.lower(), value)
        for name, value in fields.items()
        if _is_small(name) and not name.startswith("_")
        if len(values := value if isinstance(value, list) else [value]) <= MOST_VALUES
        if all(map(_is_small, values))
    )
    return dict(islice(kept, MOST_FIELDS))


def result_from(
    hit: Hit, matcher: QueryMatcher, html: Collection[str], *, images: bool, needs_link: bool
) -> Result | None:
    """Its id is the engine's own, or else made from what it is."""
    url, image = _exact(hit.url), _picture(hit.image)
    title = plain(hit.title, html="title" in html)
    text = plain(hit.text, LONGEST_TEXT, html="text" in html)
    own, fields = _exact(hit.id), _small_fields(hit.fields)
    if not (image if images else url or (not needs_link and (own or title or text))):
        return None
    if images:
        fields |= {"image": image, "thumbnail": _picture(hit.thumbnail)}
    own = own or (digest(image) if images else url or digest(f"{title}\n{text}"))
    result = Result(short_id(own), url, title, matcher.snippet(text), fields or None)
    return image_result(result) if images else result
