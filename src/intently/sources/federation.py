"""Asks the sources."""

from intently.records.sources import Gathered, SearchOptions
from intently.settings import Settings
from intently.sources.embedded import EmbeddedEngine


class Sources:
    def __init__(self, settings: Settings, embedded: EmbeddedEngine) -> None:
        self._depth, self._embedded = min(settings.search_depth, settings.max_results), embedded

    def close(self) -> None:
        pass

    def names(self, *, images: bool = False) -> list[str]:
        return ["Index"] if len(self._embedded) and not images else []

    def gather(self, query: str, options: SearchOptions) -> Gathered:
        return Gathered(self._embedded.search(query, self._depth))
