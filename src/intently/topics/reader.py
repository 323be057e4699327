"""Results as ranking sees them: each with its terms, its vector and its topics."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from msgspec import Struct, structs

from intently.bounded_cache import BoundedCache
from intently.records.events import Result
from intently.records.replies import TopicChance
from intently.text.arrays import Floats, from_rows
from intently.text.describe import CACHED_TEXTS, Description, describe
from intently.text.encoders import Encoder
from intently.topics.classifier import Classifier, Weights
from intently.topics.taxonomy import tidy_path

MOST_STATED_TOPICS = 5

Directory = Callable[[list[str]], Mapping[str, Sequence[str]]]  # from links to their topics
Meanwhile = Callable[[list[Description]], None]


@cache
def _second_core() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, "intently-topics")


os.register_at_fork(after_in_child=_second_core.cache_clear)  # its thread does not come along


class Reading(Struct, frozen=True, gc=False):
    description: Description
    vector: bytes
    topics: tuple[TopicChance, ...]


def stack_vectors(readings: Sequence[Reading]) -> Floats:
    return from_rows([reading.vector for reading in readings])


class Reader:
    """Topics come from the operator's fields, else from their directory, else from the text."""

    def __init__(
        self,
        encoder: Encoder,
        classifier: Classifier,
        paths: Iterable[str],
        topic_fields: Sequence[str],
    ) -> None:
        self.encoder, self._classifier, self._fields = encoder, classifier, topic_fields
        deepest_first = sorted(paths, key=lambda path: -path.count("/"))
        self._by_name = {path.split("/")[-1].casefold(): path for path in deepest_first}
        self._by_name |= {path.casefold(): path for path in deepest_first}
        self._read: BoundedCache[Description, Reading] = BoundedCache(CACHED_TEXTS)

    def read(
        self,
        results: Sequence[Result],
        directory: Directory | None = None,
        meanwhile: Meanwhile | None = None,
    ) -> list[Reading]:
        """`meanwhile` may be called with the descriptions, while another core classifies the new ones."""
        descriptions = describe(results)
        other_work = partial(meanwhile, descriptions) if meanwhile else None
        readings = self._read.fill(descriptions, partial(self._classify, other_work))
        if not (self._fields or directory):
            return readings
        listed = directory([result.url for result in results]) if directory else {}
        stated = (self._stated(r) or self._resolve(listed.get(r.url, ())) for r in results)
        return [
            structs.replace(reading, topics=topics) if topics else reading
            for reading, topics in zip(readings, stated, strict=True)
        ]

    def _classify(
        self, other_work: Callable[[], None] | None, descriptions: list[Description]
    ) -> Iterable[Reading]:
        rows = self.encoder.encode(descriptions)
        weigh: Callable[[], Weights] = partial(self._classifier.weigh, from_rows(rows))
        if other_work:
            weigh = _second_core().submit(weigh).result
            other_work()
        return map(Reading, descriptions, rows, self._classifier.decide(weigh()))

    def _stated(self, result: Result) -> tuple[TopicChance, ...]:
        values = [(result.fields or {}).get(name) for name in self._fields]
        flat = (one for value in values for one in (value if isinstance(value, list) else [value]))
        return self._resolve(value for value in flat if isinstance(value, str))

    def _resolve(self, names: Iterable[str]) -> tuple[TopicChance, ...]:
        """A name from the taxonomy takes its place there; any other is a topic of its own."""
        paths = (self._by_name.get(path.casefold(), path) for path in map(tidy_path, names) if path)
        return tuple(TopicChance(path, 1.0) for path in dict.fromkeys(paths))[:MOST_STATED_TOPICS]
