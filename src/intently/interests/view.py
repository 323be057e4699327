"""A profile as its owner reads it."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nsmallest

from intently.interests import probabilities
from intently.interests.decay import DAY_MS, growth
from intently.interests.profile import Mark, Profile
from intently.interests.terms import Terms
from intently.interests.tree import NO_TOPIC, Node
from intently.records.profiles import MarkView, ProfileView, TopicView
from intently.topics.taxonomy import lineage, parent

TERMS_SHOWN = 8
NOTICEABLE = 0.02


def view_profile(
    profile: Profile, groups: Mapping[str, probabilities.Thumbs], clock: int
) -> ProfileView:
    choices, scale = profile.choices, 1 / growth(clock)
    chances = probabilities.Beliefs(profile, groups, clock).long_term
    nodes = {
        p: node for p, node in profile.tree.nodes.items() if clock // DAY_MS < node.forgotten_on()
    }
    noticed = [path for path, node in nodes.items() if (node.up + node.down) * scale >= NOTICEABLE]
    children = defaultdict(set)
    for path in (*noticed, *choices.values, *choices.affinities):
        for above in lineage(path):
            children[parent(above)].add(above)

    def branch(above: str) -> list[TopicView]:
        views = [view(path, nodes.get(path) or Node()) for path in children[above]]
        return sorted(views, key=lambda topic: (-topic.probability, topic.path))

    def view(path: str, node: Node) -> TopicView:
        return TopicView(
            path=path,
            probability=round(chances[path], 3),
            is_set=choices.value_for(path) is not None,
            horizon=node.horizon if node.days else None,
            frequency=len(node.days),
            last_used=max(node.days) * DAY_MS if node.days else None,
            evidence_for=abs(round(node.up * scale, 2)),
            evidence_against=abs(round(node.down * scale, 2)),
            terms=_heaviest(node, scale),
            children=branch(path),
        )

    return ProfileView(
        paused=choices.paused,
        affinities=dict(sorted(choices.affinities.items())),
        topics=branch(""),
        other_terms=_heaviest(nodes.get(NO_TOPIC) or Node(), scale),
        sites=dict(sorted(choices.sites.items())),
        ratings=_latest_first(profile.thumbs),
        bookmarks=_latest_first(profile.bookmarks),
    )


def _latest_first(marks: Mapping[str, Mark]) -> list[MarkView]:
    latest = sorted(marks.values(), key=lambda mark: (mark.time, mark.id), reverse=True)
    return [
        MarkView(m.search, m.page.id, m.page.title, m.page.url, m.value) for m in latest if m.value
    ]


def _heaviest(node: Node, scale: float) -> list[str]:
    weights, by_use = defaultdict[int, float](float), []
    for (term, word), (pages, weight) in (node.terms or Terms()).by_spelling().items():
        weights[term] += weight
        by_use.append((pages, -len(word), word, term))
    commonest = {term: word for pages, _, word, term in sorted(by_use) if pages}
    # Rounded, or the last bits of a sum would decide between equal terms.
    ranked = ((-round(weights[term] * scale, 6), word) for term, word in commonest.items())
    return [word for weight, word in nsmallest(TERMS_SHOWN, ranked) if weight < -0.001]
