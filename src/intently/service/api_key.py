"""The key that `/v1/` asks for."""

import os
from contextlib import suppress
from pathlib import Path
from secrets import token_urlsafe

from intently.errors import InputError
from intently.service.installation import Installation

KEY_VARIABLE, KEY_FILE = "INTENTLY_API_KEY", "api-key"


def key_in_environment() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def key_place(folder: Path) -> str:
    return KEY_VARIABLE if key_in_environment() else str(folder / KEY_FILE)


def api_key(home: Installation) -> str:
    if key := key_in_environment():
        return key
    path = home.folder / KEY_FILE
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with home.database.writing():  # so that no other process reads a file that is still empty
        with suppress(FileExistsError), os.fdopen(os.open(path, flags, 0o600), "w") as file:
            file.write(token_urlsafe(32) + "\n")
        key = path.read_text("utf-8-sig", "replace").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise InputError(f"{path} holds no usable key: delete it to have a new one made")
    return key
