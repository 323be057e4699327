"""A reply in the sections that a page or a terminal shows."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import takewhile

from msgspec import Struct

from intently.records.replies import Found, Goal
from intently.topics.taxonomy import lineage, parent

NEVER_BURIED = 3  # results this high stay above the groups if they belong to none
OTHER = "Other"
TOPICS_A_LEVEL = 6
_OWN_CHOICES = ("repeat", "pin", "rating")


class Section(Struct, frozen=True):
    heading: str
    goal: Goal | None
    open: list[Found]
    folded: list[Found]


class Branch(Struct, frozen=True):
    path: str
    count: int
    children: list["Branch"]


def arrange(
    results: Sequence[Found],
    goals: Sequence[Goal],
    open_in_a_group: int,
    open_in_a_list: int,
    disliked: Container[str] = (),
) -> list[Section]:
    """The `disliked` are folded away, as in a small group they have nowhere to sink."""
    left = {result.id: result for result in results}

    def take(heading: str, ids: list[str], count: int, goal: Goal | None = None) -> Section:
        taken = [left.pop(key) for key in ids if key in left]
        shown = [result for result in taken if result.id not in disliked][:count]
        return Section(heading, goal, shown, [result for result in taken if result not in shown])

    if not goals:
        return [take("", list(left), open_in_a_list)] if left else []
    grouped = {key for goal in goals for key in goal.results}
    chosen = takewhile(lambda r: any(reason.signal in _OWN_CHOICES for reason in r.why), results)
    top = [*chosen, *(result for result in results[:NEVER_BURIED] if result.id not in grouped)]
    liked = [result.id for result in top[:open_in_a_list] if result.id not in disliked]
    sections = [take("Top results", liked, open_in_a_list)]
    sections += [take(goal.label, goal.results, open_in_a_group, goal) for goal in goals]
    sections.append(take(OTHER, list(left), open_in_a_group))
    return [section for section in sections if section.open or section.folded]


def in_goal(results: Sequence[Found], goals: Sequence[Goal], label: str) -> list[Found]:
    """A label that no goal has, as after `learn` renamed it, narrows nothing."""
    if label not in (OTHER, *(goal.label for goal in goals)):
        return list(results)
    label_of = {key: goal.label for goal in goals for key in goal.results}
    return [result for result in results if label_of.get(result.id, OTHER) == label]


def _topics_of(result: Found) -> tuple[str, ...]:
    return lineage(result.topics[0].path) if result.topics else ()


def in_topic(results: Sequence[Found], path: str) -> list[Found]:
    return [result for result in results if not path or path in _topics_of(result)]


def topic_tree(results: Sequence[Found], chosen: str) -> list[Branch]:
    """The commonest topics, opened down to the chosen one."""
    counts = Counter(path for result in results for path in _topics_of(result)).most_common()
    opened = lineage(chosen)

    def below(above: str) -> list[Branch]:
        level = [(path, count) for path, count in counts if parent(path) == above]
        return [
            Branch(path, count, below(path) if path in opened or len(level) == 1 else [])
            for n, (path, count) in enumerate(level)
            if n < TOPICS_A_LEVEL or path in opened
        ]

    return below("")
