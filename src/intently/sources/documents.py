"""An operator's own document as a hit, by the source's `fields` or else the usual names."""

import re
from typing import Any
from urllib.parse import quote

from intently.records.roles import USUAL_NAMES, as_text
from intently.settings import Role
from intently.sources.engine import Ask, Hit

_SLOT = re.compile(r"\{([^{}]+)\}")
_DECORATION = re.compile(r"_(s|t|txt(_\w\w)?)\Z|[-_ ]")  # Solr's types, as in `title_t`


def at_path(value: Any, path: str) -> Any:
    """`a.b.0` goes into objects and lists. None if there is nothing there."""
    if isinstance(value, dict) and path in value:
        return value[path]
    for step in filter(None, path.split(".")):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def in_url(value: Any, safe: str = "") -> str:
    text = quote(str(value), safe, errors="replace")
    return text if text.strip(".") else text.replace(".", "%2E")  # `..` would climb the path


def _mapped(document: dict[str, Any], mapping: str) -> Any:
    """A path, or a link with paths in braces."""
    if not (paths := _SLOT.findall(mapping)):
        return at_path(document, mapping)
    values = {path: as_text(at_path(document, path), first_only=True) for path in paths}
    if not all(value and isinstance(value, str) for value in values.values()):
        return None
    return _SLOT.sub(lambda slot: in_url(values[slot[1]], "/%"), mapping)


def hit_from(document: dict[str, Any], ask: Ask, engine_id: Any = None) -> Hit:
    mapping, rest = ask.source.fields, dict(document)
    names = {_DECORATION.sub("", n.lower()): n for n, v in document.items() if v not in (None, "")}

    def take(role: Role) -> Any:
        if role in mapping:
            rest.pop(mapping[role], None)
            return _mapped(document, mapping[role])
        present = [names[usual] for usual in USUAL_NAMES.get(role, ()) if usual in names]
        values = [rest.pop(name, None) for name in present[: None if role == "text" else 1]]
        return (
            [text for text in map(as_text, values) if isinstance(text, str)]
            if role == "text"
            else next(iter(values), None)
        )

    own_id = take("id")
    return Hit(
        take("url"),
        take("title"),
        take("text"),
        take("image"),
        take("thumbnail"),
        own_id if engine_id is None or "id" in mapping else engine_id,
        rest,
    )
