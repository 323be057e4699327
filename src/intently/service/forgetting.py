"""Erasing a person, a search, or what is past its time.

Events go at once. The next `learn` then rebuilds the models without them, and clears their bytes.
"""

from intently.errors import NotFoundError
from intently.interests.decay import DAY_MS
from intently.records.events import person_key
from intently.service import rejects
from intently.service.installation import Installation, now_ms, today
from intently.service.scratch import drop_twins
from intently.store import accounts, counters, erasing, reading


def forget_person(home: Installation, user: str | None, session: str | None = None) -> int:
    """Returns how many events went. Their account goes too, whatever letter case it was named in."""
    with home.database.writing() as tx:
        people = {str(person_key(user, session))}
        account = accounts.named(tx, user) if user else None
        # A user of the API whose id differs from an account's only in case is someone else.
        if account and (account.name == user or not reading.has_events(tx, person_key(user, None))):
            accounts.remove(tx, account.name)
            people.add(str(person_key(account.name, None)))
        count = sum(erasing.erase_person(tx, person, now_ms()) for person in people)
    _after_erasing(home)
    return count


def forget_search(home: Installation, search_id: str) -> int:
    with home.database.writing() as tx:
        if not reading.numbered_searches(tx, [search_id], with_results=()):
            raise NotFoundError(f"there is no search with the id {search_id!r}")
        count = erasing.erase_search(tx, search_id)
    _after_erasing(home)
    return count


def _after_erasing(home: Installation) -> None:
    with home.database.reading() as tx:
        home.notice_erasures(counters.value(tx, "erased"))


def oldest_kept(home: Installation) -> int:
    """It moves once a day, so that the file is rewritten no more often."""
    days = home.settings.retention_days
    return max(today() - days, 0) * DAY_MS if days else 0


def expire(home: Installation) -> None:
    if not (before := oldest_kept(home)):
        return
    with home.database.reading() as reader:
        for ids in erasing.older_than(reader, before):
            with home.database.writing(synced=False) as tx:
                erasing.remove(tx, ids)
    with home.database.writing() as tx:
        erasing.drop_old_sessions(tx, before)
    rejects.drop_old_rows(home, before)


def scrub(home: Installation, erasures: int) -> None:
    """Clears the bytes of the first so many erasures, unless that is done."""
    from intently.store.sweeping import sweep_texts

    with home.database.reading() as tx:
        if counters.value(tx, "scrubbed") >= erasures:
            return
    rejects.blank_erased_rows(home)
    drop_twins(home)
    sweep_texts(home.database)
    home.database.scrub()
    with home.database.writing() as tx:
        counters.raise_to(tx, "scrubbed", erasures)
