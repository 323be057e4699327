"""A second data folder, made while the first is in use."""

import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

from intently.errors import InputError
from intently.service.api_key import KEY_FILE
from intently.service.installation import DATABASE_FILE, Installation
from intently.settings import SETTINGS_FILE
from intently.sources.index_copy import copy_index
from intently.store.copying import copy_database


def back_up(home: Installation, target: Path) -> None:
    """It gets its name only when it is whole and on disk."""
    if home.is_on_postgres:
        raise InputError(
            f"the data is in PostgreSQL: back it up with pg_dump, and copy {home.folder} beside it"
        )
    if os.path.lexists(target):
        raise InputError(f"{target} exists already: a backup needs a new folder")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(".part", ".intently-", target.parent))
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}") from None
    try:
        _copy(home, draft)
        for path in draft.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
            _sync(path)
        _sync(draft)
        draft.rename(target)
        _sync(target.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy(home: Installation, draft: Path) -> None:
    copy_database(home.folder / DATABASE_FILE, draft / DATABASE_FILE)
    copy_index(home.folder / "index", draft / "index")
    for name in (SETTINGS_FILE, KEY_FILE):
        if (home.folder / name).exists():
            shutil.copyfile(home.folder / name, draft / name)
    # The settings may name an encoder that is kept beside them.
    encoder = Path(home.settings.encoder or "")
    is_inside = encoder.parts and not encoder.is_absolute() and ".." not in encoder.parts
    if is_inside and (home.folder / encoder).is_dir():
        shutil.copytree(home.folder / encoder, draft / encoder)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
