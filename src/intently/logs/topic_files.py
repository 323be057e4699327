"""An operator's taxonomy, labelled pages and directory, from their files."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from intently.errors import InputError
from intently.logs.files import FileError, TextFile
from intently.logs.pages import read_pages
from intently.logs.tables import Table, column_key
from intently.records.profiles import DirectoryRow, LabelledPage
from intently.records.replies import Problem

TOPIC_NAMES = ("topic", "category", "label", "path")
_URL_NAMES = ("url", "link", "address", "site", "domain")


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
        return dict(_flattened(tomllib.loads(file.whole()), ""))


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
    def count_known(keys: Any) -> int:
        return not set(_URL_NAMES).isdisjoint(keys) and not set(TOPIC_NAMES).isdisjoint(keys)

    with _naming(file):
        table = Table(file, count_known, "a `url` and a `topic` column")
        keys = list(map(column_key, table.header))
        columns = [
            next(keys.index(n) for n in names if n in keys) for names in (_URL_NAMES, TOPIC_NAMES)
        ]
        for line, cells in table.rows():
            if len(cells) <= max(columns) or not all(cells[column] for column in columns):
                raise FileError("the row needs a `url` and a `topic`", line)
            yield DirectoryRow(*(cells[column] for column in columns))
