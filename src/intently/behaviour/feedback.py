"""Feedback sessions (Lu et al. 2013), and how much each counts in the crowd."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from intently.behaviour.episodes import Episode


class FeedbackSession(Struct, frozen=True, gc=False):
    shown: list[str]
    clicks: list[str]  # in the order made, repeats included
    person: int = 0
    trust: float = 1.0
    converted: bool = False
    lone_positions: list[int] | None = None  # where only the clicks are known

    def vector(self) -> list[int]:
        """1 for each shown result that was clicked."""
        clicked = set(self.clicks)
        return [int(result in clicked) for result in self.shown]

    def examined(self) -> list[str]:
        """Down to the lowest click. The unclicked ones were skipped; those below are unknown."""
        return self.shown[: max(map(self.shown.index, set(self.clicks)), default=-1) + 1]


def session_of(episode: Episode, person: int, trust: float) -> FeedbackSession:
    return FeedbackSession(
        episode.shown(),
        episode.clicks(),
        person,
        trust,
        episode.converted(),
        episode.lone_positions(),
    )


def feedback_sessions(
    episodes: Sequence[Episode], anonymous_weight: float
) -> list[FeedbackSession]:
    """One query's sessions. Browsers without a login weigh `anonymous_weight` people at most."""
    people: dict[str, int] = {}
    numbers: list[int] = []
    anonymous: set[int] = set()
    for episode in episodes:
        numbers.append(
            people.setdefault(episode.person() or "search:" + episode.search.id, len(people))
        )
        if episode.is_anonymous():
            anonymous.add(numbers[-1])
    trust = min(1.0, anonymous_weight / max(len(anonymous), 1))
    return [
        session_of(episode, person, trust if person in anonymous else 1.0)
        for episode, person in zip(episodes, numbers, strict=True)
    ]


def votes(sessions: Sequence[FeedbackSession]) -> list[float]:
    """Each person has one vote, spread over their sessions."""
    made = Counter(session.person for session in sessions)
    return [session.trust / made[session.person] for session in sessions]
