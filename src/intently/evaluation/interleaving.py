"""Team-draft interleaving (Radlinski, Kurup and Joachims, 2008)."""

from collections.abc import Iterator, Sequence

from intently.records.experiments import ENGINES, NO_TEAM, OURS


def team_draft(
    ours: Sequence[int], engines: Sequence[int], coins: Iterator[bool]
) -> tuple[list[int], str]:
    """Merges two orders of the same rows, and says which team picked each place.

    A row that both would pick next goes to neither, as a click on it says nothing.
    """
    teams: dict[int, str] = {}
    left = [(row for row in order if row not in teams) for order in (ours, engines)]
    for our, their in zip(*left, strict=False):
        picks = [(our, NO_TEAM)] if our == their else [(our, OURS), (their, ENGINES)]
        teams.update(picks if next(coins) else picks[::-1])
    return list(teams), "".join(teams.values())


def winner(teams: str, clicked_places: Sequence[int]) -> int:
    """1 if Intently's picks got more clicks, -1 if the engine's did, and else 0."""
    credited = [teams[place : place + 1] for place in clicked_places]
    lead = credited.count(OURS) - credited.count(ENGINES)
    return (lead > 0) - (lead < 0)
