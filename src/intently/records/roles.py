"""The parts of other people's documents, under the names and in the shapes that they usually have."""

from typing import Any

USUAL_NAMES = {
    "id": ("id", "docid", "documentid", "uid", "sku"),
    "url": ("url", "link", "uri", "href", "permalink"),
    "title": ("title", "name", "headline", "subject"),
    "text": (
        "text",
        "body",
        "content",
        "contents",
        "description",
        "abstract",
        "summary",
        "snippet",
    ),
}


def as_text(value: Any, *, first_only: bool = False) -> Any:
    """Engines send a number for a title such as 1984, and a list for a field with several values."""
    parts = value if isinstance(value, list) else [value]
    if all(type(part) in (str, int, float) for part in parts):
        return " ".join(map(str, parts[:1] if first_only else parts))
    return value
