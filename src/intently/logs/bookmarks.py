"""The HTML file to which every browser exports its bookmarks."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from intently.logs.history import EARLIEST_MS, RETITLED, owner
from intently.logs.links import NOT_WEB, safe_link, safe_title
from intently.logs.log_file import LogFile, Record, derived_id
from intently.records.events import BOOKMARKS, Bookmark, Result, Search
from intently.records.identity import normal_url, web_address

_SIGN = re.compile(r"<!doctype\s+netscape-bookmark-file|<dt>\s*<(?:a\s[^<>]*add_date|h3)", re.I)
_ICON = re.compile(r' ICON="[^"]*"', re.IGNORECASE)  # most of a file's size
_SECONDS = re.compile(r"\s*([0-9]{9,19})")


def recognises(file: LogFile) -> bool:
    return file.head_text.lstrip().startswith("<") and bool(_SIGN.search(file.head_text))


def read(file: LogFile) -> Iterator[Record]:
    file.notes.append(f"Each record is a bookmark by {(user := owner(file))}.")
    lines = ((number, _ICON.sub("", line)) for number, line in file.lines())
    for link in LexborHTMLParser(file.whole(lines, " without its icons")).css("a[href]"):
        about = link.attributes
        added = _SECONDS.match(about.get("add_date") or "")
        yield bookmark_record(user, about["href"] or "", link.text(), int(added[1]) if added else 0)


def bookmark_record(user: str, address: str, title: str, added: int) -> Record:
    """`added` is in seconds or a finer unit, as browsers differ. Without it, the time is now."""
    if (url := web_address(address)) is None:
        return Record(0, skipped=NOT_WEB)
    while added >= 10**10:
        added //= 1000
    time = added * 1000 if added * 1000 > EARLIEST_MS else None
    page = Result(normal_url(link := safe_link(url)), link, safe_title(title))
    name = derived_id("bookmark", user, page.url, time)
    search = Search(id=name, time=time, user=user, context=BOOKMARKS, results=[page], partial=True)
    mark = Bookmark(id=derived_id(name, time), time=time, user=user, search=name, result=page.id)
    return Record(0, (search, mark), if_changed=RETITLED)
