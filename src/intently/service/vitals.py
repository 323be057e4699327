"""The state of the log and the models, for metrics and for `doctor`."""

from typing import NamedTuple

from intently.errors import DamagedError
from intently.records.dashboard import SourceHealth
from intently.records.days import LAST_DAY
from intently.records.models import SITE_KEY, SiteModel
from intently.service.installation import Installation, now_ms
from intently.store import counters, models, probing, reading, source_health


class Vitals(NamedTuple):
    events: int
    unlearned: int
    model_seconds: float | None  # None if there is no model that can be read
    is_model_damaged: bool
    pending_erasures: int
    sources: list[SourceHealth]


def read_vitals(home: Installation) -> Vitals:
    with home.database.reading() as tx:
        events, generation = reading.events_so_far(tx), models.current_generation(tx)
        try:
            site = models.load(tx, generation, SITE_KEY, SiteModel)
        except DamagedError:
            site = None
        return Vitals(
            events,
            max(events - site.events_seen, 0) if site else events,
            (now_ms() - probing.started(tx, generation)) / 1000 if site else None,
            bool(generation and not site),
            counters.value(tx, "erased") - counters.value(tx, "scrubbed"),
            source_health.within(tx, 0, LAST_DAY),
        )
