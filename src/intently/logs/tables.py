"""CSV and TSV as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from intently.logs.files import MAX_LINE_CHARACTERS, FileError, TextFile

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30

csv.field_size_limit(MAX_LINE_CHARACTERS)


def column_key(name: str) -> str:
    """`Page Title`, `page_title` and `pageTitle` are one name."""
    return re.sub(r"[\W_]+", "", name).lower()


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
        lines = (file.check(line, number) for number, line in file.lines())
        top = list(islice(lines, HEADER_SEARCH_LINES))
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
        self._reader = csv.reader(
            chain(top[self._header_line :], lines),
            delimiter=self.separator,
            skipinitialspace=self.separator != "\t",
            strict=True,  # or one stray quote would swallow the rows after it
        )

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with the line on which it starts."""
        line = self._header_line + 1
        try:
            for cells in self._reader:
                cells = [cell.strip() for cell in cells]
                if any(cells) and cells != self.header:
                    yield line, cells
                line = self._header_line + self._reader.line_num + 1
        except csv.Error as error:
            raise FileError(f"the quotes in this row are unbalanced ({error})", line) from None
