"""Bringing each search's rows together, in bounded memory, wherever they are in the file."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby, islice
from operator import itemgetter

import msgspec

from intently.logs.click_rows import Row
from intently.logs.files import FileError
from intently.logs.log_file import Record

MAX_ROWS, _RUN_ROWS = 10_000, 100
_pack, _unpack = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(list[Row]).decode


def by_search(rows: Iterable[Row | Record]) -> Iterator[tuple[list[Row], int] | Record]:
    """Up to MAX_ROWS of each search's rows in the file's order, and their count. Records pass."""
    try:
        # Without a name, SQLite keeps it in a temporary file that no crash can leave behind.
        with closing(sqlite3.connect("")) as spill:
            spill.execute("CREATE TABLE runs (search TEXT, rows BLOB)")
            run: list[Row] = []
            for row in chain(rows, [None]):
                if isinstance(row, Record):
                    yield row
                    continue
                if run and (row is None or row.search != run[0].search or len(run) == _RUN_ROWS):
                    spill.execute("INSERT INTO runs VALUES (?, ?)", (run[0].search, _pack(run)))
                    run = []
                if row:
                    run.append(row)
            in_order = spill.execute("SELECT search, rows FROM runs ORDER BY search, rowid")
            for _, runs in groupby(in_order, itemgetter(0)):
                own = chain.from_iterable(_unpack(packed) for _, packed in runs)
                kept = list(islice(own, MAX_ROWS))
                yield kept, len(kept) + sum(1 for _ in own)
    except sqlite3.OperationalError as error:
        raise FileError(
            f"its rows cannot be sorted in the temporary folder (TMPDIR): {error}"
        ) from None
