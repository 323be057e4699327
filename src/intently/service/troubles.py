"""What a reply says when a fault has taken something from it."""

import logging
from time import monotonic

from intently.errors import DamagedError, UnavailableError

# Anyone may see these, so the cause itself goes only to the log.
NO_STORE = "The database cannot be read, so this is the engine's order. Blocked sites may show."
NO_MODEL = "A model is damaged, so this is the engine's order until the next `intently learn`."
NO_SUGGESTIONS = "Suggestions are unavailable."
NOT_RECORDED = "This search could not be recorded."
QUIET_SECONDS = 60

_log = logging.getLogger("intently")
_quiet_until: dict[str, float] = {}


def said(trouble: str, error: Exception) -> str:
    """Logs each trouble once a minute at most. Another library's message could quote a query."""
    if monotonic() >= _quiet_until.get(trouble, 0):
        _quiet_until[trouble] = monotonic() + QUIET_SECONDS
        _log.warning("%s (%s)", trouble, error if _is_ours(error) else type(error).__name__)
    return trouble


def _is_ours(error: Exception) -> bool:
    return isinstance(error, UnavailableError)


def why_unranked(error: Exception) -> str:
    """A model whose numbers are wrong can raise anything."""
    is_store = _is_ours(error) and not isinstance(error, DamagedError)
    return said(NO_STORE if is_store else NO_MODEL, error)


def together(*troubles: str | None) -> str | None:
    return " ".join(filter(None, troubles)) or None
