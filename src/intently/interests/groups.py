"""Group models: the thumbs of everyone with an affinity for a top-level topic."""

from collections import defaultdict

from intently.interests.profile import Profile, Read
from intently.interests.tree import TO_THE_PARENT
from intently.topics.taxonomy import lineage


class GroupThumbs:
    def __init__(self) -> None:
        self._sums = defaultdict[str, dict[str, tuple[float, float]]](dict)

    def add(self, profile: Profile, read: Read) -> None:
        """A member's thumbs on one topic add up to one vote at most, weighted by their affinity."""
        thumbs = [thumb for thumb in profile.thumbs.values() if thumb.value]
        own = defaultdict[str, list[float]](lambda: [0.0, 0.0])
        for thumb, reading in zip(thumbs, read([thumb.page for thumb in thumbs]), strict=True):
            for topic in reading.topics:
                for level, path in enumerate(lineage(topic.path)):
                    own[path][thumb.value < 0] += topic.p * TO_THE_PARENT**level
        for group, affinity in profile.choices.affinities.items():
            for path, (up, down) in own.items() if affinity else ():
                weight, (ups, downs) = (
                    affinity / max(up + down, 1),
                    self._sums[group].get(path, (0, 0)),
                )
                self._sums[group][path] = (ups + weight * up, downs + weight * down)

    def by_group(self) -> dict[str, dict[str, tuple[float, float]]]:
        return dict(self._sums)
