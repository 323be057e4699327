"""The interest tree (after Ye, Wu and Luo): topics with their frequency, and under each, its terms.

Everything in it is a sum, so evidence can be added in any order and taken out again.
"""

from collections.abc import Sequence

from msgspec import Struct

from intently.interests.decay import DAY_MS, SHORT_HALF_LIFE_MS, growth
from intently.interests.pages import Content
from intently.interests.sums import Sums, slots_and_signs
from intently.interests.terms import Terms
from intently.records.profiles import Horizon
from intently.records.replies import TopicChance
from intently.text.arrays import Floats
from intently.topics.taxonomy import lineage

NO_TOPIC = ""
TO_THE_PARENT = 0.5
PROMOTION_DAYS, PROMOTION_PERIOD = 3, 30
FORGOTTEN_AFTER: dict[Horizon, int] = {"short-term": 14, "long-term": 180}  # days
NOTHING = 1e-9


class Counts(Struct, gc=False, array_like=True):
    up: float = 0.0
    down: float = 0.0


class Node(Struct, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    up: float = 0.0
    down: float = 0.0
    days: dict[int, int] = {}  # how many pieces of evidence in favour each day brought
    days_against: dict[int, int] = {}
    horizon: Horizon = "short-term"
    last_day: int = 0
    # The pages whose first topic this is:
    mass: float = 0.0
    vector: Floats | None = None
    terms: Terms | None = None

    def forgotten_on(self) -> int:
        return self.last_day + FORGOTTEN_AFTER[self.horizon] + 1

    def count_day(self, day: int, change: int, *, in_favour: bool) -> None:
        days = self.days if in_favour else self.days_against
        days[day] = days.get(day, 0) + change
        if days[day] == 0:
            del days[day]
        elif change < 0 or days[day] > 1:
            return
        used = sorted(self.days)
        spans = (
            last - first for first, last in zip(used, used[PROMOTION_DAYS - 1 :], strict=False)
        )
        self.horizon = (
            "long-term" if any(span < PROMOTION_PERIOD for span in spans) else "short-term"
        )
        self.last_day = used[-1] if used else max(self.days_against, default=0)


class Session(Struct):
    """The same evidence under a half-life of minutes, as it stood at `anchor`."""

    anchor: int
    sums: Sums
    topics: dict[str, Counts] = {}

    def factor(self, time: int) -> float:
        return float(2 ** ((time - self.anchor) / SHORT_HALF_LIFE_MS))

    def fade(self, clock: int) -> float:
        """Multiply by this to read a weight at that time."""
        return float(2 ** ((self.anchor - clock) / SHORT_HALF_LIFE_MS))

    def advance(self, time: int) -> None:
        if time - self.anchor > 4 * SHORT_HALF_LIFE_MS:
            fade, self.anchor = self.fade(time), time
            self.sums.scale(fade)
            faded = {path: Counts(c.up * fade, c.down * fade) for path, c in self.topics.items()}
            self.topics = {path: c for path, c in faded.items() if c.up + c.down > NOTHING}


class Remembered(Struct):
    """The sum of the topics that are not forgotten on one day, kept level with the tree."""

    day: int
    muted: frozenset[str]
    sums: Sums
    paths: set[str] = set()


class InterestTree(Struct):
    nodes: dict[str, Node] = {}
    session: Session | None = None
    remembered: Remembered | None = None
    changes: int = 0  # to any topic's counts

    def add(
        self, content: Content, topics: Sequence[TopicChance], time: int, weight: float, sign: int
    ) -> None:
        """`weight` is below 0 for evidence against, and a `sign` of -1 takes evidence out again."""
        session = self.session = self.session or Session(time, Sums.empty(len(content.vector)))
        session.advance(time)
        size, lasting, passing = sign * abs(weight), growth(time), session.factor(time)
        home = topics[0].path if topics else NO_TOPIC
        self.changes += len(topics)
        for topic in topics:
            share = size * topic.p
            for path in lineage(topic.path):
                node, counts = self._node(path), session.topics.setdefault(path, Counts())
                if weight > 0:
                    node.up += share * lasting
                    counts.up += share * passing
                else:
                    node.down += share * lasting
                    counts.down += share * passing
                share *= TO_THE_PARENT
        paths = {home, *(path for topic in topics for path in lineage(topic.path))}
        for path in paths:
            self._node(path).count_day(time // DAY_MS, sign, in_favour=weight > 0)

        node, signed, mass = self.nodes[home], sign * weight, size * (weight > 0)
        node.mass += mass * lasting
        node.vector = content.vector * (signed * lasting) + (
            0 if node.vector is None else node.vector
        )
        node.terms = node.terms or Terms()
        node.terms.add(content.ids, content.weights * (signed * lasting), content.words, sign)
        targets = [(session.sums, passing)]
        if self.remembered and home in self.remembered.paths:
            targets.append((self.remembered.sums, lasting))
        for sums, scale in targets:
            sums.add(content.vector, content.slots, content.signed, signed * scale, mass * scale)
        self._review(paths)

    def long_term(self, day: int, muted: frozenset[str]) -> Sums:
        """Without the topics that are forgotten on that day, or that lie under a `muted` one."""
        held = self.remembered
        if self.session and (held is None or (held.day, held.muted) != (day, muted)):
            sums, paths = (
                (held.sums, held.paths)
                if held
                else (Sums.empty(len(self.session.sums.vector)), set())
            )
            self.remembered = Remembered(day, muted, sums, paths)
            self._review(set(self.nodes))
        return self.remembered.sums if self.remembered else Sums.empty(1)

    def _node(self, path: str) -> Node:
        return self.nodes.get(path) or self.nodes.setdefault(path, Node())

    def _review(self, paths: set[str]) -> None:
        held = self.remembered
        if held is None:
            return
        for path in paths:
            node = self.nodes[path]
            counts = held.day < node.forgotten_on() and held.muted.isdisjoint(lineage(path))
            if counts == (path in held.paths):
                continue
            held.paths ^= {path}
            if node.vector is not None and node.terms:
                sign, terms = 1 if counts else -1, node.terms.table()
                slots, signs = slots_and_signs(terms["id"])
                held.sums.add(node.vector, slots, signs * terms["weight"], sign, sign * node.mass)
