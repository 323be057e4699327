"""Which queries are common enough to show to anyone, and the commonest for each beginning."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

from intently.behaviour.episodes import Episode
from intently.records.models import Popular

LEAST_PEOPLE = 3
MOST_SUGGESTIONS = 8
LONGEST_SUGGESTION = 100
FEW_QUERIES = 32  # a beginning with no more than these needs no list of its own
NAMELESS = ""

Vote = tuple[str, Episode]


def votes_of(episodes: Sequence[Episode]) -> list[Vote]:
    """One query's searches that found something, each with the person whom it counts as."""
    users = {e.search.session: e.search.person for e in episodes if e.search.user}
    users.pop(None, None)
    return [
        # Anyone can make up any number of anonymous visitors.
        (NAMELESS if e.is_anonymous() else _named(e, users), e)
        for e in episodes
        if e.search.results
    ]


def _named(episode: Episode, users: dict[str | None, str | None]) -> str:
    """Someone who searched before and after logging in is one person."""
    logged_in = None if episode.search.user else users.get(episode.search.session)
    return logged_in or episode.person() or NAMELESS


def popular(votes: Sequence[Vote]) -> Popular | None:
    """None if the query may not be shown. How often one person asks counts for nothing."""
    typed = {voter: episode.search.query or "" for voter, episode in votes}
    if len(typed) < LEAST_PEOPLE:
        return None
    spellings = Counter(" ".join(query.lower().split()) for query in typed.values())
    [(query, _)] = spellings.most_common(1)
    fits = 0 < len(query) <= LONGEST_SUGGESTION and query.isprintable()
    return Popular(query, len(typed)) if fits else None


def commonest(queries: Iterable[Popular]) -> list[Popular]:
    return sorted(queries, key=lambda one: (-one.people, one.query))[:MOST_SUGGESTIONS]


def busy_beginnings(named: Iterable[tuple[str, Popular]]) -> Iterator[tuple[str, list[Popular]]]:
    """The commonest queries for each beginning that has many. `named` is sorted by its names."""
    last = ""
    counts, best = [0], [list[Popular]()]  # for each beginning of `last`, by length

    def close_down_to(length: int) -> Iterator[tuple[str, list[Popular]]]:
        for end in range(len(last), length, -1):
            count, top = counts.pop(), best.pop()
            if count > FEW_QUERIES:
                yield last[:end], top
            counts[-1] += count
            best[-1] = commonest(best[-1] + top) if best[-1] else top

    for name, query in named:
        shared = len(commonprefix([last, name]))  # noqa: RUF071 (these are not paths)
        yield from close_down_to(shared)
        counts += [0] * (len(name) - shared)
        best += [[]] * (len(name) - shared)
        last, counts[-1], best[-1] = name, 1, [query]
    yield from close_down_to(0)
