"""What the embedded engine holds."""

from msgspec import Struct

from intently.records.events import Fields

MARK = "\0"  # no id starts with it, so the index keeps its own notes among the ids


class Page(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    url: str = ""
    title: str = ""
    text: str = ""
    fields: Fields | None = None


def address_in(fields: Fields | None, name: str) -> str:
    """A page's `image` or `thumbnail`; of several, the first."""
    value = (fields or {}).get(name)
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, str) else ""
