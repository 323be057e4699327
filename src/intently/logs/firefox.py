"""Firefox's `places.sqlite`, with its history and its bookmarks."""

from collections.abc import Iterator

from intently.behaviour.trails import INACTIVE_MS
from intently.logs.bookmarks import bookmark_record
from intently.logs.history import PageView, owner, records_of
from intently.logs.history_file import columns_of, has_table, opened_copy
from intently.logs.log_file import LogFile, Record

_LINK, _REDIRECTS, _FRAMES_AND_DOWNLOADS, _RELOAD = 1, (5, 6), (4, 7, 8), 9
# Visits are in microseconds and view times in milliseconds. A view starts about when its visit does.
_VIEW_TIME = f"""(
    SELECT total_view_time FROM moz_places_metadata WHERE place_id = v.place_id
    AND created_at BETWEEN v.visit_date / 1000 - 2000 AND v.visit_date / 1000 + {INACTIVE_MS}
    ORDER BY created_at LIMIT 1
)"""
_GAP = f"""(
    SELECT (min(visit_date) - v.visit_date) / 1000 FROM moz_historyvisits
    WHERE visit_date > v.visit_date AND visit_date < v.visit_date + {INACTIVE_MS * 1000}
    AND visit_type NOT IN {_FRAMES_AND_DOWNLOADS}
)"""
_VIEWS = f"""
    SELECT v.id, ifnull(CAST(visit_date / 1000 AS INT), 0),
        ifnull(CAST(url AS TEXT), ''), ifnull(CAST(title AS TEXT), ''),
        CASE WHEN visit_type IN {_FRAMES_AND_DOWNLOADS} THEN 'frame'
            WHEN visit_type = {_RELOAD} THEN 'again'
            WHEN visit_type = {_LINK} OR visit_type IN {_REDIRECTS} THEN 'link'
            ELSE 'direct' END,
        ifnull(from_visit, 0),
        v.id IN (SELECT from_visit FROM moz_historyvisits WHERE visit_type IN {_REDIRECTS}),
        CAST(coalesce(nullif({{view_time}}, 0), {_GAP}, 0) AS INT), ''
    FROM moz_historyvisits v LEFT JOIN moz_places p ON p.id = place_id ORDER BY visit_date, v.id
"""
# A tag is stored as one more bookmark, in a folder under the tags' root.
_BOOKMARKS = """
    SELECT ifnull(CAST(url AS TEXT), ''), CAST(coalesce(b.title, p.title, '') AS TEXT),
        ifnull(CAST(dateAdded AS INT), 0)
    FROM moz_bookmarks b JOIN moz_places p ON p.id = fk
    WHERE type = 1 AND parent NOT IN (
        SELECT id FROM moz_bookmarks
        WHERE parent = (SELECT id FROM moz_bookmarks WHERE guid = 'tags________')
    ) ORDER BY b.id
"""


def recognises(file: LogFile) -> bool:
    return has_table(file, "moz_historyvisits")


def read(file: LogFile) -> Iterator[Record]:
    file.notes.append(f"Each record is a visit or a bookmark by {(user := owner(file))}.")
    with opened_copy(file) as database:
        view_time = _VIEW_TIME if columns_of(database, "moz_places_metadata") else "0"
        views = database.execute(_VIEWS.format(view_time=view_time))
        yield from records_of(file, map(PageView._make, views))
        if columns_of(database, "moz_bookmarks"):
            yield from (bookmark_record(user, *row) for row in database.execute(_BOOKMARKS))
