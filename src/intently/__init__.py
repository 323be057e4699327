"""Search that groups results by goal and learns from clicks."""

from typing import TYPE_CHECKING

from intently.errors import InputError, IntentlyError

if TYPE_CHECKING:
    from intently.service.intently import Intently

__all__ = ["InputError", "Intently", "IntentlyError"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `intently --help` loads no numeric library.
    if name == "Intently":
        from intently.service.intently import Intently

        return Intently
    raise AttributeError(f"module 'intently' has no attribute {name!r}")
