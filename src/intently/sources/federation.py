"""Asks all the sources at once, and merges what they find."""

from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from msgspec import structs

from intently.errors import InputError, UnavailableError
from intently.records.events import Result
from intently.records.identity import normal_url
from intently.records.pages import address_in
from intently.records.replies import Failure
from intently.records.sources import Gathered, SearchOptions
from intently.settings import Settings, SourceSettings
from intently.sources.embedded import UNREADABLE, EmbeddedEngine
from intently.sources.engines.kinds import ENGINES
from intently.sources.merging import merge

if TYPE_CHECKING:
    from intently.sources.remote import Remote


def _named(sources: list[SourceSettings]) -> dict[str, SourceSettings]:
    """A second Solr is `Solr 2`."""
    named: dict[str, SourceSettings] = {}
    for source in sources:
        usual = source.name.strip() or (
            "Index" if source.kind == "index" else ENGINES[source.kind].label
        )
        choices = (f"{usual} {n}" if n > 1 else usual for n in count(1))
        taken = {name.casefold() for name in named}
        named[next(name for name in choices if name.casefold() not in taken)] = source
    return named


class Sources:
    def __init__(self, settings: Settings, embedded: EmbeddedEngine) -> None:
        self._embedded, self._most = embedded, settings.max_results
        index = next((s for s in settings.sources if s.kind == "index"), SourceSettings("index"))
        named = _named([index, *(s for s in settings.sources if s.kind != "index")])
        self.index_name, *others = named
        self._index_depth = min(index.depth or settings.search_depth, self._most)
        self._seconds = settings.source_seconds
        self._remotes: dict[str, Remote] = {}
        if others:
            from intently.sources import network, remote

            depth = min(settings.search_depth, self._most)
            self._remotes = {n: remote.Remote(named[n], n, depth) for n in others}
            self._network = network.Network()

    def close(self) -> None:
        if self._remotes:
            self._network.close()

    def names(self, *, images: bool = False) -> list[str]:
        remote = [name for name, one in self._remotes.items() if one.has_images or not images]
        try:
            has_index = self._embedded.has_images if images else len(self._embedded) > 0
        except UnavailableError:
            has_index = True  # asking it will say what is wrong
        return [self.index_name, *remote] if has_index else remote

    def gather(self, query: str, options: SearchOptions, spent: float = 0) -> Gathered:
        """`spent` is the seconds of the deadline that have gone already."""
        if not self._remotes and options.source is None:
            found_here = self._embedded.search(query, self._index_depth, images=options.images)
            return Gathered(found_here, asked=[self.index_name])
        names, left = self._chosen(options), self._seconds - spent
        asks = {
            one: one.ask(query, options, left) for n, one in self._remotes.items() if n in names
        }
        waiting = {
            one: self._network.start(one.answers(self._network, ask)) for one, ask in asks.items()
        }
        found = {}
        if self.index_name in names:
            found[self.index_name] = self._from_index(query, options)
        for remote, answers in waiting.items():
            own = remote.read(answers.result(), asks[remote], self._most)
            results = self._identified(own.results, remote, options.images)
            found[remote.name] = structs.replace(own, results=results)
        return Gathered(
            merge({name: one.results for name, one in found.items()}, self._most),
            [failure for one in found.values() for failure in one.failures],
            list(dict.fromkeys(text for one in found.values() for text in one.corrections)),
            list(dict.fromkeys(text for one in found.values() for text in one.suggestions)),
            list(found),
        )

    def _chosen(self, options: SearchOptions) -> list[str]:
        names = self.names(images=options.images)
        if options.source is None:
            return names
        if chosen := [name for name in names if name.casefold() == options.source.casefold()]:
            return chosen
        kind = "sources of images" if options.images else "sources"
        raise InputError(
            f"`source` must be one of the {kind}: {', '.join(names) or 'there are none'}"
        )

    def _from_index(self, query: str, options: SearchOptions) -> Gathered:
        try:
            return Gathered(self._embedded.search(query, self._index_depth, images=options.images))
        except UnavailableError:
            return Gathered([], [Failure(self.index_name, UNREADABLE)])

    def _identified(self, results: list[Result], remote: "Remote", images: bool) -> list[Result]:
        """An id depends on which sources there are, never on which were asked or answered."""
        try:
            has_index = len(self._embedded) > 0
        except UnavailableError:
            has_index = False
        if remote.engine.holds_documents and len(self._remotes) == 1 and not has_index:
            return results

        def shared_id(result: Result) -> str:
            url = normal_url(address_in(result.fields, "image") if images else result.url)
            with suppress(UnavailableError):  # a damaged index must not fail the other sources
                if url and has_index and (held := self._embedded.id_at(url, images=images)):
                    return held
            return url or f"{remote.name}:{result.id}"

        return [structs.replace(result, id=shared_id(result)) for result in results]
