"""What the embedded engine holds."""

from msgspec import Struct

from intently.records.events import Fields


class Page(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    url: str = ""
    title: str = ""
    text: str = ""
    fields: Fields | None = None
