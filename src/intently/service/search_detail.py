"""One search, with how well it went."""

from intently.behaviour.episodes import Episode
from intently.errors import NotFoundError
from intently.records.events import Search, Survey
from intently.records.replies import SearchDetail
from intently.records.surveys import Calibration
from intently.satisfaction.dependency import dependency_of
from intently.satisfaction.estimate import NEIGHBOURS, estimates
from intently.service.installation import Installation
from intently.store import neighbours, reading, reports
from intently.store.transaction import Transaction


def _episode(tx: Transaction, search_id: str) -> tuple[str | None, Episode]:
    for _, person, search in reading.numbered_searches(tx, [search_id]):
        return person, reading.episodes_of(tx, [search])[0]
    raise NotFoundError(f"there is no search with the id {search_id!r}")


def stored_episode(home: Installation, search_id: str) -> Episode:
    with home.database.reading() as tx:
        return _episode(tx, search_id)[1]


def detail_of(home: Installation, search_id: str) -> SearchDetail:
    with home.database.reading() as tx:
        person, episode = _episode(tx, search_id)
        estimate = _estimate(tx, person, episode.search) if person else estimates([episode])[0]
        calibration = reports.load(tx, reports.CALIBRATION, Calibration) or Calibration()
    surveys = [event for event in episode.interactions if type(event) is Survey]
    calibrated = f", calibrated on {calibration.surveys} surveys" if calibration.surveys else ""
    return SearchDetail(
        episode.search,
        episode.interactions,
        calibration.applied(estimate),
        "estimated from behaviour" + calibrated,
        dependency_of(surveys[-1].ratings) if surveys else None,
    )


def _estimate(tx: Transaction, person: str, search: Search) -> float:
    if (known := neighbours.digested_estimate(tx, person, search)) is not None:
        return known
    before, after = neighbours.around(tx, person, search, NEIGHBOURS)
    return estimates(reading.episodes_of(tx, [*before[::-1], search, *after]))[len(before)]
