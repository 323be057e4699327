"""Which questions to ask, and what the answers come to."""

from intently.records.models import QueryModel
from intently.records.surveys import DependencyRow, Grouping, RatedSearch, SurveyForm
from intently.satisfaction.calibration import fit
from intently.satisfaction.questions import questions_for
from intently.satisfaction.summary import dependency_rows
from intently.service.digesting import digest
from intently.service.installation import Installation
from intently.service.search_detail import stored_episode
from intently.store import models, reports, summing
from intently.text.queries import query_key


def form_for(home: Installation, search_id: str) -> SurveyForm:
    search = stored_episode(home, search_id).search
    with home.database.reading() as tx:
        key = query_key(search.query, search.context)
        model = models.load(tx, models.current_generation(tx), key, QueryModel)
    kind = model.kind if model else None
    return SurveyForm(search.id, search.query, kind, questions_for(kind))


def _latest(home: Installation) -> list[RatedSearch]:
    with home.database.reading() as tx:
        return summing.rated_searches(tx, summing.ALL_TIME)


def scores(home: Installation, by: Grouping) -> list[DependencyRow]:
    digest(home)
    return dependency_rows(_latest(home), by)


def calibrate(home: Installation) -> None:
    calibration = fit(_latest(home), home.settings.anonymous_weight)
    with home.database.writing(synced=False) as tx:
        reports.save(tx, reports.CALIBRATION, calibration)
