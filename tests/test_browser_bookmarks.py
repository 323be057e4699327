"""Exported bookmarks show on a person's profile and teach it."""

from html import escape
from unicodedata import normalize

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.logs import bookmarks
from intently.logs.log_file import LogFile
from intently.logs.native import parse_event
from intently.records.imports import ImportOptions
from tests.support import START, exported

EXPORT = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<DL><p>
    <DT><H3 ADD_DATE="1600000000">Animals</H3>
    <DL><p>
        <DT><A HREF="https://cats.example/?id=1&region=2&token=x" ADD_DATE="1700000000"
            ICON="data:image/png;base64,AAAA">Jaguars &amp; pumas: wild cats of the rainforest</A>
        <DD>A note
    </DL><p>
    <DT><A HREF="https://birds.example/">Owls and other birds</A>
    <DT><A HREF="javascript:alert(1>0)">A script</A>
    <DT><A HREF="place:sort=8">Most visited</A>
</DL><p>
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "bookmarks.html").write_text(EXPORT)
    return path


def test_bookmarks_show_on_the_profile_and_teach_it(intently, path):
    [summary] = intently.import_files(path, user="ann").files
    assert (summary.format, summary.added) == ("bookmarks", 2)
    assert summary.skipped == {"not a web address": 2}
    profile = intently.profile("ann")
    assert [(mark.title, mark.url) for mark in profile.bookmarks] == [
        ("Owls and other birds", "https://birds.example/"),
        ("Jaguars & pumas: wild cats of the rainforest", "https://cats.example/?id=1&region=2"),
    ]
    assert profile.topics
    assert {event["type"] for event in exported(intently)} == {"search", "bookmark"}


@pytest.mark.parametrize("unit", ["", "000", "000000"])
def test_a_second_export_adds_nothing_whatever_its_unit_of_time(intently, path, unit):
    intently.import_files(path, user="ann")
    path.write_text("\ufeff" + EXPORT.replace("1700000000", "1700000000" + unit), newline="\r\n")
    summary = intently.import_files(path, user="ann")
    assert (summary.accepted, summary.rejected) == ({}, 0)
    assert min(event["time"] for event in exported(intently)) == START


def test_bookmarks_need_a_user(intently, path):
    assert "--user" in intently.import_files(path).first_problems[0].error


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


@given(TEXT, TEXT.filter(lambda title: not {*title} & {*"?:("}), TEXT | st.integers().map(str))
def test_any_bookmark_keeps_its_title_in_valid_events(tmp_path_factory, page, title, added):
    link = (
        f'<A HREF="https://a.example/{escape(page)}" ADD_DATE="{escape(added)}">{escape(title)}</A>'
    )
    (path := tmp_path_factory.getbasetemp() / "any.html").write_text(f"<DL><DT>{link}", "utf-8")
    [record] = bookmarks.read(LogFile(path, ImportOptions(user="ann")))
    assert record.events[0].results[0].title == " ".join(normalize("NFC", title).split())
    assert all(parse_event(msgspec.json.encode(event)) == event for event in record.events)
