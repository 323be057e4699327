"""The published models, read as requests need them."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from intently.behaviour.episodes import Episode
from intently.behaviour.position_bias import ASSUMED_RATES
from intently.bounded_cache import BoundedCache
from intently.goals.grouping import Grouping, group_results
from intently.ranking.crowd import Crowd
from intently.ranking.examples import Outcome
from intently.ranking.fusion import Fusion
from intently.ranking.listing import Listing
from intently.ranking.taste import Taste
from intently.records.models import SITE_KEY, LearnedGoal, QueryModel, SiteModel
from intently.service.understanding import Moment
from intently.settings import GoalMethod
from intently.store import models
from intently.store.transaction import Transaction
from intently.text.arrays import Floats
from intently.text.describe import Description

CACHED_QUERIES, CACHED_GROUPINGS = 1000, 64


class QueryKnowledge(Struct, frozen=True):
    crowd: Crowd
    goals: Sequence[LearnedGoal] = ()


_UNKNOWN = QueryKnowledge(Crowd())


class Generation:
    """What one `learn` published. The parts that rest on another encoder or taxonomy are left out."""

    def __init__(self, moment: Moment, method: GoalMethod) -> None:
        self.number, self.basis, self._method = moment.versions.models, moment.topics.basis, method
        site = models.load(moment.tx, self.number, SITE_KEY, SiteModel)
        self.usual_rates = np.array(site.usual_click_rates) if site else ASSUMED_RATES
        fitting = site if site and site.basis == self.basis else None
        self.groups, ranker = (fitting.groups, fitting.ranker) if fitting else ({}, None)
        self.fusion, self.taste = Fusion(ranker), Taste(ranker.taste) if ranker else None
        self._queries: BoundedCache[str, QueryKnowledge] = BoundedCache(CACHED_QUERIES)
        self._groupings: BoundedCache[str, Grouping] = BoundedCache(CACHED_GROUPINGS)

    def query(self, tx: Transaction, key: str) -> QueryKnowledge:
        return self._queries.get(key) or self._queries.keep(key, self._load(tx, key))

    def grouping(
        self,
        key: str,
        query: str,
        learned: Sequence[LearnedGoal],
        described: dict[str, Description],
    ) -> Grouping:
        """The query's last grouping if it holds for this list too, or else a new one."""
        last = self._groupings.get(key)
        if last and last.fits(described):
            return last
        return self._groupings.keep(key, group_results(query, described, learned, self._method))

    def _load(self, tx: Transaction, key: str) -> QueryKnowledge:
        model = models.load(tx, self.number, key, QueryModel)
        if model is None:
            return _UNKNOWN
        crowd = Crowd(model.tally, self.usual_rates, model.kind, model.click_entropy)
        return QueryKnowledge(crowd, model.goals if model.method == self._method else ())


class Knowledge:
    def __init__(self, method: GoalMethod) -> None:
        self._method = method
        self._held: Generation | None = None

    def current(self, moment: Moment) -> Generation:
        held = self._held
        if held is None or (held.number, held.basis) != (
            moment.versions.models,
            moment.topics.basis,
        ):
            held = self._held = Generation(moment, self._method)
        return held


def past_listing(
    moment: Moment, episode: Episode, outcome: Outcome, crowd: Crowd, rates: Floats
) -> Listing:
    search = episode.search
    results = search.results[: outcome.depth]
    return Listing(
        search.query,
        search.context,
        results,
        moment.read(results),
        crowd,
        rates,
        moment.topics.encoder,
    )
