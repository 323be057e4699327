"""The encoder and the topics in use, and reading results with them."""

import threading
from collections.abc import Sequence
from functools import cached_property, partial

from msgspec import structs

from intently.behaviour.episodes import Episode
from intently.records.events import Result
from intently.records.models import MODEL_FORMAT
from intently.service.installation import Installation
from intently.service.taught_topics import taught
from intently.service.topic_setup import taxonomy_of
from intently.store import topic_setup
from intently.store.transaction import Transaction
from intently.store.versions import versions
from intently.text.encoders import Encoder, StaticEncoder
from intently.topics.classifier import Classifier
from intently.topics.reader import Meanwhile, Reader, Reading
from intently.topics.taxonomy import parent


class Topics:
    """One version of the operator's set-up."""

    def __init__(self, home: Installation, tx: Transaction, version: int, encoder: Encoder) -> None:
        self.version, self.encoder = version, encoder
        self._folder, self._fields = home.folder, home.settings.topic_fields
        self._setup = topic_setup.load_setup(tx)
        self.taxonomy, self.has_directory = taxonomy_of(self._setup), self._setup.directory_rows > 0
        # Whatever was worked out on another basis is stale.
        self.basis = repr((MODEL_FORMAT, encoder.name, version, *self._fields))

    @cached_property
    def tops(self) -> dict[str, list[str]]:
        tops: dict[str, list[str]] = {path: [] for path in self.taxonomy if "/" not in path}
        for path in self.taxonomy:
            tops.get(parent(path), []).append(path)
        return tops

    @cached_property
    def reader(self) -> Reader:
        classifier = Classifier(
            list(self.taxonomy), taught(self._folder, self._setup, self.encoder)
        )
        return Reader(self.encoder, classifier, self.taxonomy, self._fields)


class Moment:
    """The installation as one transaction sees it."""

    def __init__(self, home: Installation, tx: Transaction) -> None:
        self.tx, self.versions, self._catalogue = tx, versions(tx), home.catalogue
        home.notice_erasures(self.versions.erasures)
        self.topics = home.understanding.topics(tx, self.versions.topics)

    def read(self, results: Sequence[Result], meanwhile: Meanwhile | None = None) -> list[Reading]:
        directory = (
            partial(topic_setup.listed_topics, self.tx) if self.topics.has_directory else None
        )
        return self.topics.reader.read(results, directory, meanwhile)

    def complete(self, results: Sequence[Result]) -> list[Result]:
        return self._catalogue.complete(self.tx, results, self.versions.documents)

    def as_it_stood(self, episode: Episode) -> Episode:
        """With its results completed from the documents of its own time."""
        search, last = episode.search, self.versions.documents
        if not (last and search.results):
            return episode
        results = self._catalogue.complete(self.tx, search.results, last, search.at)
        return Episode(structs.replace(search, results=results), episode.interactions)


class Understanding:
    def __init__(self, home: Installation) -> None:
        self._home, self._lock = home, threading.Lock()
        self._held: Topics | None = None
        self._encoder: Encoder = StaticEncoder()
        if name := home.encoder:
            from intently.text.onnx_encoder import OnnxEncoder

            self._encoder = OnnxEncoder(name)

    def topics(self, tx: Transaction, version: int) -> Topics:
        with self._lock:
            if self._held is None or self._held.version != version:
                self._held = Topics(self._home, tx, version, self._encoder)
            return self._held
