"""The server's log: JSON lines on standard error.

An exception's message or a library's may quote a query, a key or a person, so neither is written.
"""

import json
import logging
import threading
from datetime import UTC, datetime
from traceback import walk_tb
from typing import Any

_LOGGER = logging.getLogger("intently")
CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": f"{__name__}.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "loggers": {"intently": {"level": "INFO"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}


def note(event: str, **fields: object) -> None:
    _LOGGER.info(event, extra={"fields": fields})


def failure(event: str, error: BaseException | None = None, **fields: object) -> None:
    _LOGGER.error(event, exc_info=error, extra={"fields": fields})


def catch_strays() -> None:
    """Python would print warnings and threads' exceptions as they are."""
    logging.captureWarnings(True)
    threading.excepthook = lambda raised: failure("thread", raised.exc_value)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line: dict[str, Any] = {"time": time, "level": record.levelname.lower()}
        if hasattr(record, "fields"):
            line |= {"event": record.msg, **record.fields}
        elif record.name == _LOGGER.name:
            line |= {"event": "degraded", "message": record.getMessage()}
        else:
            line |= {"event": "library", "logger": record.name, "line": record.lineno}
        if record.exc_info and (error := record.exc_info[1]):
            line |= _without_message(error)
        return json.dumps(line | {"pid": record.process})


def _without_message(error: BaseException) -> dict[str, Any]:
    frames = [
        f"{frame.f_globals.get('__name__')}:{number} {frame.f_code.co_name}"
        for frame, number in walk_tb(error.__traceback__)
    ]
    described = {"error": type(error).__name__, "frames": frames[-12:]}
    return described | ({"cause": type(error.__cause__).__name__} if error.__cause__ else {})
