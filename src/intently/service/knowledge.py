"""The published models, read as requests need them."""

import numpy as np
from msgspec import Struct

from intently.behaviour.position_bias import ASSUMED_RATES
from intently.bounded_cache import BoundedCache
from intently.ranking.crowd import click_ratios
from intently.records.models import LearnedGoal, QueryModel, SiteModel
from intently.records.replies import QueryKind
from intently.settings import GoalMethod
from intently.store import models
from intently.store.transaction import Transaction

SITE_KEY = "site"
CACHED_QUERIES = 1000


class QueryKnowledge(Struct, frozen=True):
    crowd: dict[str, float] = {}
    goals: list[LearnedGoal] = []
    kind: QueryKind | None = None
    click_entropy: float | None = None


class Generation:
    """What one `learn` published."""

    def __init__(self, tx: Transaction, number: int, method: GoalMethod) -> None:
        site = models.load(tx, number, SITE_KEY, SiteModel)
        self.number, self._method = number, method
        self.usual_rates = np.array(site.usual_click_rates) if site else ASSUMED_RATES
        self._queries: BoundedCache[str, QueryKnowledge] = BoundedCache(CACHED_QUERIES)

    def query(self, tx: Transaction, key: str) -> QueryKnowledge:
        return self._queries.get(key) or self._queries.keep(key, self._load(tx, key))

    def _load(self, tx: Transaction, key: str) -> QueryKnowledge:
        model = models.load(tx, self.number, key, QueryModel)
        if model is None:
            return QueryKnowledge()
        goals = model.goals if model.method == self._method else []
        crowd = click_ratios(model.tally, self.usual_rates)
        return QueryKnowledge(crowd, goals, model.kind, model.click_entropy)


class Knowledge:
    def __init__(self, method: GoalMethod) -> None:
        self._method = method
        self._held: Generation | None = None

    def current(self, tx: Transaction) -> Generation:
        number, held = models.current_generation(tx), self._held
        if held is None or held.number != number:
            held = self._held = Generation(tx, number, self._method)
        return held
