"""Taking events in."""

from collections.abc import Sequence

from intently.errors import InputError
from intently.logs.native import parse_event
from intently.records.events import Act, Edit, Event, Search, Shown
from intently.records.replies import Receipt, Rejection
from intently.service.editing import with_known_topics
from intently.service.installation import Installation, now_ms
from intently.store.appending import Outcome


def store_events(
    home: Installation, parsed: Sequence[Event | InputError]
) -> list[Event | InputError | None]:
    """For each: the event if it is new, None if it was there already, or why it is refused."""
    with home.database.writing() as tx:
        outcomes = iter(
            home.log.append(tx, [e for e in parsed if not isinstance(e, InputError)], now_ms())
        )
    return [e if isinstance(e, InputError) else _verdict(e, next(outcomes)) for e in parsed]


def record(home: Installation, sources: Sequence[object]) -> Receipt:
    verdicts = store_events(home, [_checked(home, read_event(home, source)) for source in sources])
    if home.is_ranking:
        home.ranker.notice(v.person for v in verdicts if isinstance(v, Act))
    rejected = [Rejection(n, str(v)) for n, v in enumerate(verdicts) if isinstance(v, InputError)]
    duplicates = verdicts.count(None)
    return Receipt(len(verdicts) - duplicates - len(rejected), duplicates, rejected)


def _checked(home: Installation, event: Event | InputError) -> Event | InputError:
    """An import skips this, as a log may be older than the taxonomy."""
    try:
        return with_known_topics(home, event) if isinstance(event, Edit) else event
    except InputError as error:
        return error


def read_event(home: Installation, source: object) -> Event | InputError:
    max_results = home.settings.max_results
    try:
        event = parse_event(source)
    except InputError as error:
        return error
    if isinstance(event, Search | Shown) and len(event.results) > max_results:
        return InputError(f"`results` holds more than {max_results} (`max_results`)")
    return event


def _verdict(event: Event, outcome: Outcome) -> Event | InputError | None:
    if outcome is Outcome.CONFLICT:
        return InputError(f"`id` {event.id!r} already names an event with other content")
    return event if outcome is Outcome.ACCEPTED else None
