"""A differentially private release of the log."""

from intently.behaviour.release import Mechanism, contribution
from intently.records.exports import Budget, Published, Release
from intently.service.installation import Installation, now_ms
from intently.store import releases


def publish(home: Installation, budget: Budget, users_only: bool, dry_run: bool) -> Release:
    """An empty release costs the same: that nothing was frequent is also news."""
    mechanism, items = Mechanism(budget), list[Published]()
    if not dry_run:
        with home.database.reading() as tx:
            people = releases.each_persons_events(tx, users_only)
            capped = (item for own in people for item in contribution(own, budget.per_person))
            items = mechanism.release(releases.counted_on_disk(capped))
    with home.database.writing() as tx:
        if not dry_run:
            releases.spend(tx, now_ms(), mechanism.epsilon, mechanism.delta)
        spent = releases.spent(tx)
    return Release(items, mechanism.epsilon, mechanism.delta, mechanism.people_needed, spent)
