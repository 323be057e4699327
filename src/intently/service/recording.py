"""Taking events in."""

from collections.abc import Sequence

from intently.errors import InputError
from intently.logs.native import parse_event
from intently.records.events import BaseEvent, Event, Search, Shown
from intently.records.replies import Receipt, Rejection
from intently.service.installation import Installation, now_ms
from intently.store.appending import Outcome


def store_events(home: Installation, sources: Sequence[object]) -> list[Event | InputError | None]:
    """For each source: the event if it is new, None if it was there already, or why it is refused."""
    parsed = [_parse(source, home.settings.max_results) for source in sources]
    with home.database.writing() as tx:
        outcomes = iter(
            home.log.append(tx, [e for e in parsed if not isinstance(e, InputError)], now_ms())
        )
    return [e if isinstance(e, InputError) else _verdict(e, next(outcomes)) for e in parsed]


def record(home: Installation, sources: Sequence[object]) -> Receipt:
    verdicts = store_events(home, sources)
    if home.is_ranking:
        home.ranker.notice(v for v in verdicts if isinstance(v, BaseEvent))
    rejected = [Rejection(n, str(v)) for n, v in enumerate(verdicts) if isinstance(v, InputError)]
    duplicates = verdicts.count(None)
    return Receipt(len(verdicts) - duplicates - len(rejected), duplicates, rejected)


def _parse(source: object, max_results: int) -> Event | InputError:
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
