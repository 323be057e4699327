"""Pages to index, from JSON Lines, CSV, Markdown, HTML and text."""

import re
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec

from intently.errors import InputError
from intently.logs.files import FileError, TextFile
from intently.logs.json_records import json_records
from intently.logs.tables import Table, column_key, too_many_cells
from intently.records.events import MAX_ID_CHARACTERS, Fields
from intently.records.pages import MARK, Page, address_in
from intently.records.replies import Problem
from intently.records.roles import USUAL_NAMES, as_text
from intently.text.markup import html_page, markdown_page

_NEEDS = "a `title` or `text` (or `name`, `body`, `content`, `description`)"
_ROLE_OF = {name: role for role, names in USUAL_NAMES.items() for name in names}
_PAGE_READERS: dict[str, Callable[[str], tuple[str, str]]] = {
    **dict.fromkeys([".md", ".markdown"], markdown_page),
    **dict.fromkeys([".html", ".htm"], html_page),
    **dict.fromkeys([".txt", ".text", ".rst"], lambda text: ("", text.strip())),
}
_JSON, _TABLES = (".jsonl", ".ndjson", ".json"), (".csv", ".tsv")
SUFFIXES = (*_JSON, *_TABLES, *_PAGE_READERS)
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(E[+-]\d\d)?")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def find_files(path: Path) -> list[Path]:
    """A file, or the readable files under a folder, less the hidden ones."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if TextFile(file).suffix in SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise InputError(f"{path}: the folder holds no {', '.join(SUFFIXES)} file")
    return files


def read_pages(file: TextFile) -> Iterator[Page | Problem]:
    try:
        if file.suffix in _PAGE_READERS:
            yield _whole_file(file)
        elif file.suffix in _TABLES:
            yield from _table_pages(file)
        elif file.suffix in _JSON:
            yield from _json_pages(file)
        else:
            raise FileError(
                f"the name must end in one of {', '.join(SUFFIXES)}, with or without .gz"
            )
    except FileError as error:
        yield Problem(str(file.path), error.line, str(error))


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogateescape"), digest_size=8).hexdigest()


def _whole_file(file: TextFile) -> Page:
    title, text = _PAGE_READERS[file.suffix](file.whole())
    name = file.path.name.encode(errors="replace").decode().removesuffix(".gz")
    # The same file keeps its id wherever `index` is run from, and the id does not give its path away.
    place = _digest(str(file.path.resolve()).removesuffix(".gz"))
    return Page(f"{name}-{place}", "", title or re.sub("[-_]+", " ", Path(name).stem), text)


def _json_pages(file: TextFile) -> Iterator[Page | Problem]:
    for line, record in json_records(file):
        try:
            yield _page(msgspec.json.decode(file.check(record, line), type=dict[str, Any]))
        except (msgspec.DecodeError, RecursionError, InputError) as error:
            yield Problem(str(file.path), line, str(error))


def _count_known(keys: Sequence[str]) -> int:
    roles = {_ROLE_OF.get(key) for key in keys} - {None}
    return len(roles) if roles & {"title", "text"} else 0


def _table_pages(file: TextFile) -> Iterator[Page | Problem]:
    table = Table(file, _count_known, _NEEDS + " column")
    for line, cells in table.rows():
        try:
            if fault := too_many_cells(cells, len(table.header), table.separator):
                raise InputError(fault)
            named = zip(table.header, cells, strict=False)
            yield _page({n: _typed(n, cell, table.separator) for n, cell in named if n and cell})
        except InputError as error:
            yield Problem(str(file.path), line, str(error))


def _typed(name: str, cell: str, separator: str) -> str | int | float:
    """A cell stays as it was typed unless it can only be one number."""
    if column_key(name) in _ROLE_OF or not _NUMBER.fullmatch(cell):
        return cell
    # Spreadsheets give up the comma as separator where 1.250 means 1,250.
    if separator != "," and _MAYBE_THOUSANDS.fullmatch(cell):
        return cell
    return float(cell) if "." in cell or "E" in cell else int(cell)


def _page(record: dict[str, Any]) -> Page:
    names = {column_key(name): name for name, value in record.items() if value not in (None, "")}
    found: dict[str, str] = {}
    for role, aliases in USUAL_NAMES.items():
        present = [names[alias] for alias in aliases if alias in names]
        # A page with both a summary and a body is searched by both.
        for name in present if role == "text" else present[:1]:
            value = as_text(record.pop(name), first_only=role in ("id", "url"))
            if not isinstance(value, str):
                raise InputError(f"`{name}` must be text")
            found[role] = f"{found[role]}\n{value}" if role in found else value
    title, text, url = found.get("title", ""), found.get("text", ""), found.get("url", "")
    if isinstance(record.get("fields"), dict):
        record |= record.pop("fields")
    fields: Fields = {
        n.lower(): _storable(value) for n, value in record.items() if _is_field(value)
    }
    image = address_in(fields, "image")
    if not (title or text or image):
        raise InputError(f"a page needs {_NEEDS}")
    # Images can share a page.
    page_id = found.get("id") or (_digest(f"{url}\n{image}") if image and not text else url)
    page_id = page_id or _digest(f"{title}\n{text}")
    if page_id.startswith(MARK):
        raise InputError("the `id` starts with a NUL character")
    if len(page_id) > MAX_ID_CHARACTERS:
        raise InputError(
            f"the `id` (or the `url`, if there is none) is over {MAX_ID_CHARACTERS:,} characters"
        )
    return Page(page_id, url, title, text, fields or None)


def _is_field(value: Any) -> bool:
    values = value if isinstance(value, list) else [value]
    return all(isinstance(one, str | int | float) and one != "" for one in values)


def _storable(value: Any) -> Any:
    """A whole number beyond 64 bits is a code, and only text can hold it."""
    if isinstance(value, list):
        return list(map(_storable, value))
    return str(value) if isinstance(value, int) and not -(2**63) <= value < 2**63 else value
