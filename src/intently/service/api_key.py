"""The key that `/v1/` asks for."""

import os
from contextlib import suppress
from pathlib import Path
from secrets import token_urlsafe

from intently.errors import InputError

KEY_VARIABLE, KEY_FILE = "INTENTLY_API_KEY", "api-key"


def api_key(folder: Path) -> str:
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return key
    path = folder / KEY_FILE
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with suppress(FileExistsError), os.fdopen(os.open(path, flags, 0o600), "w") as file:
        file.write(token_urlsafe(32) + "\n")
    if key := path.read_text("utf-8").strip():
        return key
    raise InputError(f"{path} is empty: delete it to have a new key made")
