"""CSV and TSV as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice

from intently.logs.files import MAX_LINE_CHARACTERS, FileError, TextFile

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(MAX_LINE_CHARACTERS)


def column_key(name: str) -> str:
    """`Page Title`, `page_title` and `pageTitle` are one name."""
    return re.sub(r"[\W_]+", "", name).lower()


def too_many_cells(cells: Sequence[str], width: int, separator: str) -> str:
    """The fault of a row that goes on past the header, if it does."""
    if not any(cells[width:]):
        return ""
    advice = f"put quotes around a cell that holds {separator!r}"
    return f"{len(cells)} cells under {width} column names: {advice}"


def _without_header(
    top: Sequence[str], unnamed: Callable[[list[str]], list[str] | None]
) -> tuple[str, list[str]] | None:
    """The separator and the columns' names."""
    first = next((line for line in top if line.strip(SEPARATORS + " \n")), "")
    for separator in sorted(SEPARATORS, key=",".__eq__):  # a comma is likeliest to be in a cell
        cells = next(csv.reader([first], delimiter=separator, skipinitialspace=True))
        if names := unnamed([cell.strip() for cell in cells]):
            return separator, names
    return None


def _has_bare_quotes(line: str, width: int) -> bool:
    """Programs write TSV without quoting, so a cell such as `"new york" hotels` is as it stands."""
    cells = line.rstrip("\n").split("\t")
    for n, cell in enumerate(cells, 1):
        if cell.startswith('"'):
            closed = _QUOTED.match(cell)
            if closed.end() < len(cell) if closed else n < len(cells) == width:
                return True
    return False


class Table:
    def __init__(
        self,
        file: TextFile,
        known: Callable[[Sequence[str]], int],
        needs: str,
        unnamed: Callable[[list[str]], list[str] | None] = lambda _: None,
    ) -> None:
        """`known` counts a row's familiar column names, and `needs` says which would do.

        Where there is no header, `unnamed` may tell the columns' names from the first row.
        """
        lines = file.lines()
        top = [file.check(line, number) for number, line in islice(lines, HEADER_SEARCH_LINES)]
        readings = [
            (known(list(map(column_key, cells))), -n, len(cells), separator, cells)
            for n, line in enumerate(top)
            for separator in SEPARATORS
            for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
        ]
        best = max(readings, key=lambda reading: reading[:3], default=None)
        if best and best[0]:
            self._header_line, self.separator = 1 - best[1], best[3]
            self.header = [name.strip() for name in best[4]]
        elif guessed := _without_header(top, unnamed):
            self._header_line, (self.separator, self.header) = 0, guessed
        else:
            raise FileError(f"no header row found: it needs {needs}")
        self._file = file
        self._lines = chain(list(enumerate(top, 1))[self._header_line :], lines)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with the line on which it starts."""
        for line, cells in self._split():
            cells = list(map(str.strip, cells))
            if any(cells) and cells != self.header:
                yield line, cells

    def columns(self, wanted: Collection[int]) -> Iterator[tuple[int, list[str]]]:
        """Quicker than `rows`, as only the wanted cells are tidied. Rows of too many cells are left out."""
        width = len(self.header)
        for line, cells in self._split():
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    continue
                cells += [""] * width
            for n in wanted:
                cells[n] = cells[n].strip()
            yield line, cells

    def _split(self) -> Iterator[tuple[int, list[str]]]:
        separator, check = self.separator, self._file.check
        more = (check(text, number) for number, text in self._lines)
        for line, text in self._lines:
            if not text.isascii() or "\0" in text:
                check(text, line)
            if '"' not in text or (separator == "\t" and _has_bare_quotes(text, len(self.header))):
                yield line, text.split(separator)
                continue
            reader = csv.reader(
                chain([text], more),
                delimiter=separator,
                skipinitialspace=separator != "\t",
                strict=True,  # or one stray quote would swallow the rows after it
            )
            try:
                yield line, next(reader)
            except csv.Error as error:
                raise FileError(f"the quotes in this row are unbalanced ({error})", line) from None
