"""Files and folders into the embedded engine."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from intently.logs.files import Progress, TextFile
from intently.logs.pages import find_files, read_pages
from intently.records.pages import Page
from intently.records.replies import IndexSummary, Problem
from intently.service.installation import Installation
from intently.service.rejects import Rejects


def files_to_index(home: Installation, paths: Sequence[Path]) -> list[Path]:
    """The data folder may lie inside the folder that is indexed, and holds what is private."""
    own = home.folder.resolve()
    return [
        file
        for path in paths
        for file in find_files(path)
        if file == path or not file.resolve().is_relative_to(own)
    ]


def index_files(
    home: Installation, paths: Sequence[Path], encoding: str, progress: Progress | None
) -> IndexSummary:
    files = [TextFile(path, encoding, progress) for path in files_to_index(home, paths)]
    read = 0

    def pages() -> Iterator[Page]:
        nonlocal read
        for found in (found for file in files for found in read_pages(file)):
            if isinstance(found, Problem):
                rejects.add(found)
            else:
                read += 1
                yield found

    with Rejects(home) as rejects:
        home.engine.add(pages())
    return IndexSummary(read, len(home.engine), rejects.count, rejects.first, rejects.file)
