"""What is answered when the store or a model cannot be used: the engine's own order."""

from intently.behaviour.position_bias import ASSUMED_RATES, POSITIONS
from intently.errors import UnavailableError
from intently.interests.choices import Choices
from intently.records.events import person_key
from intently.records.replies import Ranked, RankRequest
from intently.service.installation import Installation
from intently.service.people import People
from intently.store import reading
from intently.store.versions import versions


def engines_order(home: Installation, people: People, request: RankRequest) -> list[Ranked]:
    """Less the sites that the person has blocked, by the log or else by what is in memory."""
    results, choices = request.results, Choices()
    if person := person_key(request.user, request.session):
        try:
            with home.database.reading() as tx:
                choices = Choices.of(reading.edits_of(tx, person))
                results = home.catalogue.complete(tx, results, versions(tx).documents)
        except UnavailableError:
            choices = people.last_known_choices(person)
    rates = ASSUMED_RATES.round(4).tolist()
    return [
        Ranked(result.id, rate := rates[min(row, POSITIONS - 1)], rate, row + 1, (), ())
        for row, result in enumerate(results)
        if choices.rule_for(result.url) != "block"
    ]
