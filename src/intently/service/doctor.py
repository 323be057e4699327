"""Looking an installation over."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import Literal, NamedTuple

from intently.errors import IntentlyError
from intently.records.sources import SearchOptions
from intently.service.installation import DATABASE_FILE, Installation, database_url
from intently.service.intently import Intently
from intently.service.unsafe_settings import unsafe_settings
from intently.service.vitals import read_vitals
from intently.settings import load_settings
from intently.store import probing
from intently.store.database import URL_VARIABLE

LEAST_FREE_BYTES = 100_000_000
STALE_HOURS, STALE_SHARE = 24, 0.1
_LEARN = "Run `intently learn`"


class Finding(NamedTuple):
    state: Literal["ok", "warning", "wrong"]
    text: str
    advice: str = ""


def examine(folder: Path, query: str) -> Iterator[tuple[str, Finding]]:
    """Each finding with its subject."""
    try:
        load_settings(folder, {})
    except (IntentlyError, OSError) as error:
        yield "settings", Finding("wrong", str(error), "Correct the file")
        return
    try:
        intently = Intently(folder)
    except IntentlyError as error:
        advice = "Check its place and permissions, or restore a backup"
        if database_url():
            advice = f"Check {URL_VARIABLE}, and that PostgreSQL is running"
        yield "database", Finding("wrong", str(error), advice)
        return
    with intently:
        home = intently.installation
        for subject, findings, advice in (
            ("database", _database(home), "Check its permissions and its disk"),
            ("disk", _disk(home), "Check the data folder's permissions"),
            ("sources", _sources(home, query), "Check `sources` and their keys"),
            ("models", _models(home), _LEARN),
            ("erasures", _erasures(home), _LEARN),
            ("settings", _settings(home), "Check the data folder's permissions"),
        ):
            try:
                yield from ((subject, finding) for finding in findings)
            except (IntentlyError, OSError) as error:
                yield subject, Finding("wrong", str(error), advice)


def _database(home: Installation) -> Iterator[Finding]:
    with home.database.writing() as tx:
        probing.write_nothing_new(tx)
        revision = probing.revision(tx)
    yield Finding("ok", f"Opens and takes writes, at revision {revision}")


def _disk(home: Installation) -> Iterator[Finding]:
    size = sum(file.stat().st_size for file in home.folder.glob(f"{DATABASE_FILE}*"))
    if size and home.is_on_postgres:
        text = f"{DATABASE_FILE} is not in use, and no erasure reaches it"
        yield Finding("warning", text, "Delete it once you have checked the move")
    size, free = size * (not home.is_on_postgres), shutil.disk_usage(home.folder).free
    text = f"{free / 1e6:,.0f} MB free" + (
        f"; the database takes {size / 1e6:,.1f} MB" * bool(size)
    )
    if free < LEAST_FREE_BYTES:
        yield Finding("wrong", text, "Make room: a full disk refuses events")
    elif free < 2 * size:
        yield Finding("warning", text, "Make room: an erasure needs twice the database's size")
    else:
        yield Finding("ok", text)


def _sources(home: Installation, query: str) -> Iterator[Finding]:
    if not (names := home.sources.names()):
        yield Finding("ok", "None, which is enough for /v1/rank")
    for name in names:
        start = monotonic()
        found = home.sources.gather(query, SearchOptions(name))
        seconds = monotonic() - start
        text = f"{name}: {len(found.results)} found in {seconds * 1000:,.0f} ms"
        if found.failures:
            text = f"{name}: {found.failures[0].error} ({seconds * 1000:,.0f} ms)"
            yield Finding("wrong", text, "Check that it is running, and its `url` and key")
        elif seconds > home.settings.source_seconds / 2:
            yield Finding("warning", text, "That is near `source_seconds`: lower its `depth`")
        else:
            yield Finding("ok", text)


def _models(home: Installation) -> Iterator[Finding]:
    vitals = read_vitals(home)
    if vitals.is_model_damaged:
        yield Finding("wrong", "They cannot be read", _LEARN)
    elif vitals.model_seconds is not None:
        hours = vitals.model_seconds / 3600
        text = f"Learned {hours:,.1f} hours ago; events since: {vitals.unlearned:,}"
        if hours < STALE_HOURS or not vitals.unlearned:
            yield Finding("ok", text)
        else:
            is_far_behind = vitals.unlearned > STALE_SHARE * vitals.events
            yield Finding(
                "wrong" if is_far_behind else "warning",
                text,
                f"{_LEARN}, and check `learn_minutes`",
            )
    elif vitals.events:
        yield Finding("wrong", f"Never learned; events: {vitals.events:,}", _LEARN)
    else:
        yield Finding("ok", "There are no events to learn from yet")


def _erasures(home: Installation) -> Iterator[Finding]:
    if read_vitals(home).pending_erasures:
        yield Finding("wrong", "Erased data may still be in the models and files", _LEARN)
    else:
        yield Finding("ok", "None pending")


def _settings(home: Installation) -> Iterator[Finding]:
    warnings = [Finding("warning", *unsafe) for unsafe in unsafe_settings(home)]
    yield from warnings or [Finding("ok", "Nothing looks unsafe")]
