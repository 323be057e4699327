"""Finding damage in the published models, so that `learn` builds them anew."""

from intently.behaviour.position_bias import ASSUMED_RATES
from intently.errors import DamagedError
from intently.ranking.crowd import Crowd
from intently.records.models import SITE_KEY, Popular, QueryModel, SiteModel, Suggestions
from intently.store import models
from intently.store.suggestions import BEGINNING, POPULAR, RELATED
from intently.store.transaction import Transaction


def has_damaged_models(tx: Transaction) -> bool:
    """It reads them all, a page at a time."""
    for key, body in models.published(tx):
        try:
            _use(key, body)
        except (DamagedError, ValueError, IndexError):
            return True
    return False


def _use(key: str, body: bytes) -> None:
    if key == SITE_KEY:
        models.decode(body, SiteModel)
    elif key.startswith(POPULAR):
        models.decode(body, Popular)
    elif key.startswith((BEGINNING, RELATED)):
        models.decode(body, Suggestions)
    else:
        Crowd(models.decode(body, QueryModel).tally, ASSUMED_RATES)
