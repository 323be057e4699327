"""Edits that arrive one at a time, and are checked against the taxonomy."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from intently.logs.native import parse_as
from intently.records.events import Edit
from intently.service.installation import Installation, new_id, now_ms
from intently.service.topic_setup import current_setup, taxonomy_of
from intently.topics.taxonomy import known_topic, tidy_path


def apply_edits(
    home: Installation, edits: Sequence[Mapping[str, Any]], about: Mapping[str, Any]
) -> None:
    """One bad edit stops them all. `about` says whose they are."""
    events = [parse_as({**edit, "type": "edit", "id": new_id(), **about}, Edit) for edit in edits]
    if checked := [with_known_topics(home, event) for event in events]:
        with home.database.writing() as tx:
            home.log.append(tx, checked, now_ms())


def with_known_topics(home: Installation, edit: Edit) -> Edit:
    """The edit with its topics spelled as the taxonomy has them. An unknown topic is an error."""
    if edit.topic is None and edit.affinities is None:
        return edit
    setup = current_setup(home)
    paths = list(taxonomy_of(setup))
    if edit.topic is not None:
        # Fields and directories bring topics of their own, and a removed taxonomy leaves some behind.
        anything_goes = home.settings.topic_fields or setup.directory_rows
        lenient = anything_goes or (edit.action == "set_topic" and edit.value is None)
        written = tidy_path(edit.topic)
        topic = known_topic(edit.topic, [written, *paths] if lenient and written else paths)
        return structs.replace(edit, topic=topic)
    tops = [path for path in paths if "/" not in path]
    named = (edit.affinities or {}).items()
    return structs.replace(
        edit, affinities={known_topic(top, tops, "affinities"): a for top, a in named}
    )
