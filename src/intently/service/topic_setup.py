"""Changing the topics: the operator's own taxonomy, labelled pages and directory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from sys import intern

from msgspec import structs

from intently.errors import InputError
from intently.records.addresses import addresses_above
from intently.records.profiles import DirectoryRow, LabelledPage, TopicSetup, TopicSummary
from intently.service.installation import Installation
from intently.store import topic_setup
from intently.topics.taxonomy import (
    checked,
    known_topic,
    shipped_pages,
    shipped_taxonomy,
    tidy_path,
)

DIRECTORY_LEVELS = 3
MOST_PAGES = 50_000


def taxonomy_of(setup: TopicSetup) -> dict[str, str]:
    return setup.taxonomy or shipped_taxonomy()


def examples_of(setup: TopicSetup) -> list[LabelledPage]:
    return setup.pages if setup.taxonomy else shipped_pages() + setup.pages


def current_setup(home: Installation) -> TopicSetup:
    with home.database.reading() as tx:
        return topic_setup.load_setup(tx)


def top_topics(home: Installation) -> dict[str, list[str]]:
    """Each top-level topic, and the paths just below it."""
    with home.database.reading() as tx:
        return home.understanding.topics(tx, tx.value(topic_setup.LAST_SETUP)).tops


def summary_of(setup: TopicSetup) -> TopicSummary:
    return TopicSummary(taxonomy_of(setup), len(setup.pages), setup.directory_rows)


def change_topics(
    home: Installation,
    taxonomy: dict[str, str] | None,
    pages: Iterable[LabelledPage] | None,
    directory: Iterable[DirectoryRow] | None,
    reset: bool,
) -> TopicSummary:
    """All of it or, after an error, none. What is None stays as it is."""
    # Files are read first, as no search can be recorded while the database is being written.
    listed = sorted(_listed(directory or ()))
    pages = None if pages is None else list(islice(pages, MOST_PAGES + 1))
    with home.database.writing() as tx:
        setup = TopicSetup() if reset else topic_setup.load_setup(tx)
        if taxonomy is not None:
            setup = structs.replace(setup, taxonomy=checked(taxonomy))
        try:
            labelled = _labelled(setup.pages if pages is None else pages, taxonomy_of(setup))
        except InputError as error:
            advice = " The pages labelled before do not fit: give new ones, or reset." * (
                pages is None
            )
            raise InputError(f"{error}{advice}") from None
        setup = structs.replace(setup, pages=labelled)
        if reset or directory is not None:
            rows = topic_setup.replace_directory(tx, listed)
            setup = structs.replace(setup, directory_rows=rows)
        topic_setup.save_setup(tx, setup)
    return summary_of(setup)


def _labelled(pages: Iterable[LabelledPage], taxonomy: dict[str, str]) -> list[LabelledPage]:
    resolved: dict[str, str] = {}
    labelled = []
    for page in pages:
        if not (page.title or page.snippet or page.url):
            raise InputError(f"a page labelled {page.topic!r} has no `title`, `snippet` or `url`")
        if page.topic not in resolved:
            resolved[page.topic] = known_topic(page.topic, taxonomy)
        labelled.append(
            LabelledPage(resolved[page.topic], page.title[:200], page.snippet[:600], page.url[:200])
        )
        if len(labelled) > MOST_PAGES:
            raise InputError(f"there are more than {MOST_PAGES:,} labelled pages: give a sample")
    return labelled


def _listed(rows: Iterable[DirectoryRow]) -> Iterator[tuple[str, str]]:
    for row in rows:
        addresses, path = addresses_above(row.url), tidy_path(row.topic)
        if not (addresses and path):
            raise InputError(
                f"the directory row {row.url!r}, {row.topic!r} needs a web address and a topic"
            )
        yield addresses[0], intern("/".join(path.split("/")[:DIRECTORY_LEVELS]))
