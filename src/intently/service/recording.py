"""Taking events in."""

from collections.abc import Sequence

from intently.errors import InputError
from intently.logs.native import parse_event
from intently.records.events import Act, Edit, Event, Search, Shown
from intently.records.replies import Receipt, Rejection
from intently.service.editing import with_known_topics
from intently.service.installation import Installation, now_ms
from intently.store.appending import Outcome
from intently.store.transaction import Transaction

PATIENCE_SECONDS = 10  # for the write lock. A sender is better off with a 503 than with a time-out
Parsed = Sequence[Event] | InputError  # what one record holds


def append_events(home: Installation, tx: Transaction, events: Sequence[Event]) -> list[Outcome]:
    most = home.settings.max_results
    long = {
        n for n, e in enumerate(events) if isinstance(e, (Search, Shown)) and len(e.results) > most
    }
    fitting = [event for n, event in enumerate(events) if n not in long] if long else events
    outcomes = home.log.append(tx, fitting, now_ms())
    for n in sorted(long):
        outcomes.insert(n, Outcome.TOO_LONG)
    return outcomes


def fault_of(home: Installation, event: Event, outcome: Outcome) -> str:
    if outcome is Outcome.CONFLICT:
        return f"`id` {event.id!r} already names an event with other content"
    if outcome is Outcome.TOO_LONG:
        return f"`results` holds more than {home.settings.max_results} (`max_results`)"
    return ""


def record(home: Installation, sources: Sequence[object]) -> Receipt:
    return record_parsed(home, [_native(home, source) for source in sources])


def record_parsed(home: Installation, records: Sequence[Parsed]) -> Receipt:
    """A record is accepted if any of its events is new."""
    events = [event for own in records if not isinstance(own, InputError) for event in own]
    with home.database.writing(patience=PATIENCE_SECONDS) as tx:
        outcomes = iter(append_events(home, tx, events))
    if home.is_ranking:
        home.ranker.notice(event.person for event in events if isinstance(event, Act))
    accepted, rejected = 0, []
    for n, own in enumerate(records):
        pairs = [] if isinstance(own, InputError) else [(event, next(outcomes)) for event in own]
        faults = [str(own)] if isinstance(own, InputError) else [fault_of(home, *p) for p in pairs]
        if error := next(filter(None, faults), ""):
            rejected.append(Rejection(n, error))
        else:
            accepted += any(outcome is Outcome.ACCEPTED for _, outcome in pairs)
    return Receipt(accepted, len(records) - accepted - len(rejected), rejected)


def _native(home: Installation, source: object) -> Parsed:
    """An import does not check topics, as a log may be older than the taxonomy."""
    try:
        event = parse_event(source)
        return [with_known_topics(home, event) if isinstance(event, Edit) else event]
    except InputError as error:
        return error
