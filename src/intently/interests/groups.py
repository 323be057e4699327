"""Group models: the thumbs of everyone with an affinity for a top-level topic."""

from collections import defaultdict
from collections.abc import Iterable

from intently.interests.profile import Profile, Read
from intently.interests.tree import TO_THE_PARENT
from intently.records.shares import Thumbs
from intently.topics.taxonomy import lineage


def thumbs_of(profile: Profile, read: Read) -> Thumbs:
    """A member's thumbs on one topic add up to one vote at most, weighted by their affinity."""
    thumbs = [thumb for _, thumb in sorted(profile.thumbs.items()) if thumb.value]
    own = defaultdict[str, list[float]](lambda: [0.0, 0.0])
    for thumb, reading in zip(thumbs, read([thumb.page for thumb in thumbs]), strict=True):
        for topic in reading.topics:
            for level, path in enumerate(lineage(topic.path)):
                own[path][thumb.value < 0] += topic.p * TO_THE_PARENT**level
    return {
        group: {
            path: (affinity * up / max(up + down, 1), affinity * down / max(up + down, 1))
            for path, (up, down) in own.items()
        }
        for group, affinity in sorted(profile.choices.affinities.items())
        if affinity and own
    }


def summed(members: Iterable[Thumbs]) -> Thumbs:
    sums: Thumbs = {}
    for member in members:
        for group, own in member.items():
            for path, (up, down) in own.items():
                ups, downs = sums.setdefault(group, {}).get(path, (0, 0))
                sums[group][path] = (ups + up, downs + down)
    return sums
