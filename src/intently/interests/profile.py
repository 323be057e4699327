"""A person's profile: a sum over their searches, so the order of arrival cannot matter."""

from msgspec import Struct, field

from intently.behaviour.episodes import Episode
from intently.text.queries import normalise, query_key


class Profile(Struct):
    # For each query, how often each result was clicked.
    repeats: dict[str, dict[str, int]] = field(default_factory=dict)

    def fold(self, episode: Episode, sign: int) -> None:
        """Add an episode, or with a sign of -1 take it out again."""
        if not normalise(episode.search.query):
            return
        key = query_key(episode.search.query, episode.search.context)
        for result in episode.clicks():
            counts = self.repeats.setdefault(key, {})
            counts[result] = counts.get(result, 0) + sign
