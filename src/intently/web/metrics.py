"""Prometheus metrics. Workers count requests in files that any of them can sum; the database has the rest."""

import os
from collections.abc import Iterator
from functools import cache

from litestar import Response, get
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from intently.errors import IntentlyError
from intently.service.installation import Installation
from intently.service.vitals import read_vitals
from intently.web.counts_folder import COUNTS_VARIABLE
from intently.web.guards import api_key_given
from intently.web.site import AnyRequest, site_of

_REQUESTS = Counter(
    "intently_requests", "Requests answered", ("method", "route", "status"), registry=None
)
_SECONDS = Histogram(
    "intently_request_seconds",
    "Time until the reply was sent",
    ("method", "route"),
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(method, route, status), _SECONDS.labels(method, route)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    requests, times = _series(method, route, status)
    requests.inc()
    times.observe(seconds)


class _Stored(Collector):
    def __init__(self, home: Installation) -> None:
        self._home = home

    def collect(self) -> Iterator[Metric]:
        try:
            vitals = read_vitals(self._home)
        except IntentlyError:
            vitals = None
        yield GaugeMetricFamily("intently_database_up", "Whether it can be read", bool(vitals))
        if not vitals:
            return
        for name, meaning, value in (
            ("events", "Events logged so far", vitals.events),
            ("events_unlearned", "Events since the models were learned", vitals.unlearned),
            ("model_age_seconds", "Since their `learn` began", vitals.model_seconds),
            ("erasures_pending", "Erasures that wait for a `learn`", vitals.pending_erasures),
        ):
            if value is not None:
                yield GaugeMetricFamily(f"intently_{name}", meaning, value)
        asked = CounterMetricFamily("intently_source_requests", "Times asked", labels=["source"])
        failed = CounterMetricFamily("intently_source_failures", "Times failed", labels=["source"])
        for source in vitals.sources:
            asked.add_metric([source.source], source.asked)
            failed.add_metric([source.source], source.failed)
        yield from (asked, failed)


@get("/metrics", sync_to_thread=True, guards=[api_key_given])
def metrics(request: AnyRequest) -> Response[bytes]:
    registry = CollectorRegistry()
    registry.register(_Stored(site_of(request).home))
    if COUNTS_VARIABLE in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type="text/plain; version=0.0.4")
