"""A reply in the sections that a page or a terminal shows."""

from msgspec import Struct

from intently.records.replies import Found, Goal, SearchReply

NEVER_BURIED = 3  # results this high stay above the groups if they belong to none


class Section(Struct, frozen=True):
    heading: str
    goal: Goal | None
    open: list[Found]
    folded: list[Found]


def arrange(reply: SearchReply, open_in_a_group: int, open_in_a_list: int) -> list[Section]:
    left = {result.id: result for result in reply.results}

    def take(heading: str, ids: list[str], goal: Goal | None = None) -> Section:
        results = [left.pop(key) for key in ids if key in left]
        count = open_in_a_group if reply.goals else open_in_a_list
        return Section(heading, goal, results[:count], results[count:])

    if not reply.goals:
        return [take("", list(left))] if left else []
    grouped = {key for goal in reply.goals for key in goal.results}
    top = [
        result.id
        for place, result in enumerate(reply.results)
        if any(reason.signal == "repeat" for reason in result.why)
        or (place < NEVER_BURIED and result.id not in grouped)
    ]
    sections = [take("Top results", top)]
    sections += [take(goal.label, goal.results, goal) for goal in reply.goals]
    sections.append(take("Other", list(left)))
    return [section for section in sections if section.open]
