"""Search trails: from a search, through its origin and intermediate pages, to its destination."""

from collections.abc import Sequence

from intently.records.events import AnyInteraction, Click, Result, Visit

INACTIVE_MS = 30 * 60_000


def trails(
    interactions: Sequence[AnyInteraction], listed: Sequence[Result]
) -> list[list[Click | Visit]]:
    """A click or a visit to a listed page starts a trail, and other visits carry it on until a long pause."""
    links = {link for result in listed for link in (result.id, result.url)}
    found: list[list[Click | Visit]] = []
    last_sign = 0
    for event in interactions:
        if isinstance(event, Click):
            found.append([event])
        elif isinstance(event, Visit):
            if event.url in links or not found:
                found.append([event])
            elif event.at - last_sign <= INACTIVE_MS:
                found[-1].append(event)
            else:
                continue
        last_sign = event.at
    return found
