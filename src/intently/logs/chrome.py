"""The `History` file of Chrome, Chromium, Edge and their relatives."""

from collections.abc import Iterator

from intently.logs.history import PageView, owner, records_of
from intently.logs.history_file import columns_of, has_table, opened_copy
from intently.logs.log_file import LogFile, Record

# Times are microseconds from 1601. The low byte of a transition is its kind, and the rest are flags.
_EPOCH_MS = 11_644_473_600_000
_LINK, _FRAMES, _FORM, _RELOAD = 0, (3, 4), 7, 8
_BACK, _FROM_APP, _CHAIN_END, _REDIRECTS = 0x0100_0000, 0x0800_0000, 0x2000_0000, 0xC000_0000
_VIEWS = f"""
    SELECT v.id, ifnull(CAST(visit_time / 1000 AS INT), 0) - {_EPOCH_MS},
        ifnull(CAST(u.url AS TEXT), ''), ifnull(CAST(title AS TEXT), ''),
        CASE WHEN transition & 255 IN {_FRAMES} THEN 'frame'
            WHEN transition & 255 = {_RELOAD} OR transition & {_BACK} THEN 'again'
            WHEN transition & {_REDIRECTS} THEN 'link'
            WHEN transition & 255 IN ({_LINK}, {_FORM}) AND NOT transition & {_FROM_APP} THEN 'link'
            ELSE 'direct' END,
        coalesce(nullif(from_visit, 0), {{opener}}, 0), NOT transition & {_CHAIN_END},
        ifnull(CAST(visit_duration / 1000 AS INT), 0),
        ifnull((SELECT CAST(min(term) AS TEXT) FROM keyword_search_terms WHERE url_id = u.id), '')
    FROM visits v LEFT JOIN urls u ON u.id = v.url ORDER BY visit_time, v.id
"""


def recognises(file: LogFile) -> bool:
    return has_table(file, "keyword_search_terms")


def read(file: LogFile) -> Iterator[Record]:
    file.notes.append(f"Each record is a visit by {owner(file)}.")
    with opened_copy(file) as database:
        opener = "opener_visit" if "opener_visit" in columns_of(database, "visits") else "0"
        yield from records_of(
            file, map(PageView._make, database.execute(_VIEWS.format(opener=opener)))
        )
