"""One list of results, with all that is known of it before anyone's profile is consulted."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from intently.ranking.crowd import Crowd
from intently.records.events import Result
from intently.text.arrays import Floats
from intently.text.encoders import Encoder
from intently.text.queries import normalise, query_key
from intently.topics.reader import Reading, stack_vectors


class Listing:
    def __init__(
        self,
        query: str | None,
        context: str | None,
        results: Sequence[Result],
        readings: Sequence[Reading],
        crowd: Crowd,
        usual_rates: Floats,
        encoder: Encoder,
    ) -> None:
        self.query, self.key = normalise(query), query_key(query, context)
        self.results, self.readings, self.crowd, self.encoder = results, readings, crowd, encoder
        self.ids = [result.id for result in results]
        self.topics = [reading.topics for reading in readings]
        self.usual_rates = usual_rates.take(np.arange(len(results)), mode="clip")
        self.counts = crowd.counts(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def vectors(self) -> Floats:
        return stack_vectors(self.readings)

    @cached_property
    def query_directions(self) -> Floats:
        return self.encoder.query_directions(self.query)
