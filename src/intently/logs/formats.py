"""The formats of logs, and telling them apart by their content."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from intently.logs import (
    access_log,
    bookmarks,
    chrome,
    click_parquet,
    click_table,
    firefox,
    metarank,
    native_json,
    native_parquet,
    rating_table,
    ubi,
)
from intently.logs.files import FileError
from intently.logs.log_file import LogFile, Record
from intently.logs.parquet_file import is_parquet
from intently.records.imports import LogFormat

_OFFICE_OR_ZIP = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Format(NamedTuple):
    recognises: Callable[[LogFile], bool]
    read: Callable[[LogFile], Iterator[Record]]


# The first that recognises a file reads it.
FORMATS: dict[LogFormat, Format] = {
    # Binary files
    "firefox": Format(firefox.recognises, firefox.read),
    "chrome": Format(chrome.recognises, chrome.read),
    "native-parquet": Format(native_parquet.recognises, native_parquet.read),

    "parquet": Format(is_parquet, click_parquet.read),
    # Kinds of JSON
    "ubi": Format(ubi.recognises, ubi.read),
    "metarank": Format(metarank.recognises, metarank.read),

    "native": Format(native_json.recognises, native_json.read),
    # Other text
    "access-log": Format(access_log.recognises, access_log.read),
    "bookmarks": Format(bookmarks.recognises, bookmarks.read),

    # Whatever has a header row
    "ratings": Format(rating_table.recognises, rating_table.read),
    "table": Format(click_table.recognises, click_table.read),
}  # fmt: skip


def format_of(file: LogFile) -> LogFormat:
    if file.options.format:
        return file.options.format
    if not file.path.is_file():  # a pipe cannot be read twice
        return "native"
    if file.head.startswith(_OFFICE_OR_ZIP):
        raise FileError("it is a workbook or a zip archive: save the sheet as CSV, or unpack it")
    for name, format in FORMATS.items():
        if format.recognises(file):
            return name
    raise FileError("it is in no format that Intently knows: see `--format`")
