"""The probability of interest in each topic (after Prospector; the smoothing rule is ours)."""

from collections.abc import Callable, Mapping

from intently.interests.choices import Choices
from intently.interests.decay import DAY_MS, MINUTE_MS, growth
from intently.interests.profile import Profile
from intently.topics.taxonomy import parent

NEUTRAL, OWN_TOPIC = 0.5, 0.85  # the second is a group's interest in the topic that it is named for
PRIOR_WEIGHT = 2.0
GROUP_SHARE = 0.5

Thumbs = Mapping[str, tuple[float, float]]  # up and down, by topic


class Probabilities(dict[str, float]):
    """Worked out for a topic when it is first asked for."""

    def __init__(
        self,
        counts: Callable[[str], tuple[float, float] | None],
        choices: Choices | None = None,
        groups: "Probabilities | GroupMean | None" = None,
    ) -> None:
        super().__init__({"": NEUTRAL})
        self._counts, self._choices, self._groups = counts, choices or Choices(), groups

    def __missing__(self, path: str) -> float:
        stated = self._choices.value_for(path) if self._choices.values else None
        if stated is not None:
            return self.setdefault(path, stated)
        above = parent(path)
        prior = self._choices.affinities.get(path, self[above])
        if self._groups is not None:
            prior = min(max(prior + GROUP_SHARE * (self._groups[path] - self._groups[above]), 0), 1)
        if counts := self._counts(path):
            prior = (counts[0] + PRIOR_WEIGHT * prior) / (counts[0] + counts[1] + PRIOR_WEIGHT)
        return self.setdefault(path, prior)


class GroupMean(dict[str, float]):
    """What the groups' members rated, averaged by one person's affinities."""

    def __init__(self, groups: Mapping[str, Thumbs], affinities: Mapping[str, float]) -> None:
        super().__init__()
        self._total = sum(affinities.values())
        self._models = [
            (a, Probabilities(groups[g].get)) for g, a in affinities.items() if g in groups
        ]

    def __missing__(self, path: str) -> float:
        leaning = sum(affinity * (model[path] - NEUTRAL) for affinity, model in self._models)
        return self.setdefault(path, NEUTRAL + leaning / (self._total or 1))


def as_group(name: str, groups: Mapping[str, Thumbs]) -> Probabilities:
    return Probabilities(groups.get(name, {}).get, Choices(affinities={name: OWN_TOPIC}))


class Beliefs:
    """One person's probabilities at one minute. They fill as they are asked for, so keep them."""

    def __init__(self, profile: Profile, groups: Mapping[str, Thumbs], clock: int) -> None:
        self._tree, self._choices, self._groups = profile.tree, profile.choices, groups
        self._stamp = _stamp_of(profile, clock)
        clock = max(clock, profile.latest) // MINUTE_MS * MINUTE_MS + MINUTE_MS
        choices, nodes, session = profile.choices, profile.tree.nodes, profile.tree.session
        day, lasting = (clock - 1) // DAY_MS, 1 / growth(clock)
        recent, passing = (session.topics, session.fade(clock)) if session else ({}, 0)

        def long_term(path: str) -> tuple[float, float] | None:
            node = nodes.get(path)
            return (
                (node.up * lasting, node.down * lasting)
                if node and day < node.forgotten_on()
                else None
            )

        def short_term(path: str) -> tuple[float, float] | None:
            counts = recent.get(path)
            return (counts.up * passing, counts.down * passing) if counts else None

        mean = GroupMean(groups, choices.affinities) if groups and choices.affinities else None
        self.stated = Probabilities(lambda _: None, choices, mean)
        self.long_term = Probabilities(long_term, choices, mean)
        # What was set holds for the long term, and no session moves it.
        self.short_term = Probabilities(short_term, Choices(dict.fromkeys(choices.values, NEUTRAL)))

    def hold_for(self, profile: Profile, groups: Mapping[str, Thumbs], clock: int) -> bool:
        # By identity: a profile that was built anew can have as many changes as the one before.
        return (
            self._tree is profile.tree
            and self._choices is profile.choices
            and (self._groups is groups or not (self._groups or groups))
            and self._stamp == _stamp_of(profile, clock)
        )


def _stamp_of(profile: Profile, clock: int) -> tuple[int, int]:
    return profile.tree.changes, max(clock, profile.latest) // MINUTE_MS
