"""An operator's taxonomy, labelled pages and directory, from their files."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from intently.errors import InputError
from intently.logs.files import FileError, TextFile
from intently.logs.pages import read_pages
from intently.logs.tables import Table, column_key, too_many_cells
from intently.records.addresses import site_of
from intently.records.profiles import DirectoryRow, LabelledPage
from intently.records.replies import Problem

TOPIC_NAMES = ("topic", "category", "label", "path")
_URL_NAMES = ("url", "link", "address", "site", "website", "domain")


@contextmanager
def _naming(file: TextFile) -> Iterator[None]:
    try:
        yield
    except (FileError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            str(Problem(str(file.path), getattr(error, "line", None), str(error)))
        ) from None


def read_taxonomy(file: TextFile) -> dict[str, str]:
    """TOML: `"Path/To/Topic" = "typical words"`, or the same in tables."""
    with _naming(file):
        taxonomy: dict[str, str] = {}
        for path, words in _flattened(tomllib.loads(file.whole()), ""):
            if path in taxonomy:
                raise FileError(f"the topic {path!r} is described twice")
            taxonomy[path] = words
        return taxonomy


def _flattened(table: Mapping[str, Any], above: str) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{above}{name}/") if value else [(above + name, "")]
        elif all(isinstance(word, str) for word in (value if isinstance(value, list) else [value])):
            yield above + name, value if isinstance(value, str) else " ".join(value)
        else:
            raise FileError(f"the topic {above + name!r} needs words in quotes, not {value!r}")


def read_labelled_pages(file: TextFile) -> Iterator[LabelledPage]:
    """Like the files that `index` reads, with one more key or column for the topic."""
    for page in read_pages(file):
        if isinstance(page, Problem):
            raise InputError(str(page))
        fields = {column_key(name): value for name, value in (page.fields or {}).items()}
        stated = next(filter(None, map(fields.get, TOPIC_NAMES)), None)
        if stated is None:
            raise InputError(
                f"{file.path}: the page {page.title or page.text[:40]!r} has no `topic`"
            )
        for topic in stated if isinstance(stated, list) else [stated]:
            yield LabelledPage(str(topic), page.title, page.text, page.url)


def read_directory(file: TextFile) -> Iterator[DirectoryRow]:
    with _naming(file):
        needs = "a `url` and a `topic` column, or only those two and no header"
        table = Table(file, _names_both, needs, _two_columns)
        keys = list(map(column_key, table.header))
        columns = [
            next(keys.index(n) for n in names if n in keys) for names in (_URL_NAMES, TOPIC_NAMES)
        ]
        for line, cells in table.rows():
            if len(cells) <= max(columns) or not all(cells[column] for column in columns):
                raise FileError("the row needs a `url` and a `topic`", line)
            if fault := too_many_cells(cells, len(keys), table.separator):
                raise FileError(fault, line)
            row = DirectoryRow(*(cells[column] for column in columns))
            if not site_of(row.url):
                raise FileError(f"{row.url!r} is not a web address", line)
            yield row


def _names_both(keys: Sequence[str]) -> bool:
    return not set(_URL_NAMES).isdisjoint(keys) and not set(TOPIC_NAMES).isdisjoint(keys)


def _two_columns(cells: list[str]) -> list[str] | None:
    """An address and a topic, in either order."""
    names = [("url" if "." in site_of(cell) else "topic") if cell else "" for cell in cells]
    return names if sorted(filter(None, names)) == ["topic", "url"] else None
