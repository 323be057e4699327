"""Errors whose message is written for the user."""


class IntentlyError(Exception):
    """Something that the user or operator can put right."""


class InputError(IntentlyError, ValueError):
    """Bad input. The message names the field, line or option."""


class NotFoundError(IntentlyError, LookupError):
    """No such search, document or person."""


class UnavailableError(IntentlyError):
    """The database or the index cannot be used at present."""


class BusyError(UnavailableError):
    """Another writer kept the database for longer than this one would wait."""


class DamagedError(UnavailableError):
    """A published model cannot be used."""

    def __init__(self, message: str = "a model is damaged: run `intently learn`") -> None:
        super().__init__(message)


def without_extra(extra: str, needed_by: str) -> IntentlyError:
    command = f"pip install --constraint constraints.txt --editable '.[{extra}]'"
    return IntentlyError(
        f"{needed_by} needs the extra `{extra}`. In Intently's clone, run: {command}"
    )
