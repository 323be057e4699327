"""Topics from text, by likeness to the topics' own words and labelled pages."""

from operator import add

import numpy as np
from scipy.sparse import csr_array

from intently.records.replies import TopicChance
from intently.text.arrays import Floats, Ints, changes, membership, unit
from intently.topics.taxonomy import lineage, parent
from intently.topics.teaching import Taught

LEAST_CHANCES = np.array([[0.13], [0.2]])  # for the first topic and the second
SURE_OF_BRANCH, SURE_OF_SUBTOPIC = 0.4, 0.7  # shares of the topic above

Weights = tuple[Floats, Floats]  # the vectors, and their pull to each branch


class _Named(dict[int, tuple[TopicChance, ...]]):
    """From a topic's row times 101, plus its chance in percent. -1 is no topic."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__({-1: ()})
        self._paths = paths

    def __missing__(self, code: int) -> tuple[TopicChance, ...]:
        return self.setdefault(code, (TopicChance(self._paths[code // 101], code % 101 / 100),))


class Classifier:
    def __init__(self, paths: list[str], taught: Taught) -> None:
        self._centres, self._subtrees = taught.centres, taught.subtrees
        firsts = changes(taught.branch)
        self._branches = taught.branch[firsts]
        self._tops, top = np.unique(taught.top, return_inverse=True)
        self._in_top = membership(top[firsts], len(self._tops))
        self._under_top = self._in_top.T.copy()
        self._in_branch = csr_array((taught.priors, (firsts.cumsum() - 1, np.arange(len(top)))))
        self._named, self._children = _Named(paths), _children_below_branches(paths)

    def weigh(self, vectors: Floats) -> Weights:
        """The bulk of the work, in a few calls that leave the interpreter free for another thread."""
        pulls = self._centres @ vectors.T
        return vectors, (self._in_branch @ np.exp(pulls, out=pulls)).T

    def decide(self, weights: Weights) -> list[tuple[TopicChance, ...]]:
        """Up to two topics for each, under different top-level ones; none when unsure."""
        vectors, by_branch = weights
        readable = np.vecdot(vectors, vectors) > 0
        by_top = unit(by_branch @ self._in_top) ** 2  # the mean of many centres is too timid
        by_branch = np.square(by_branch)
        rows = np.arange(len(vectors))
        tops = (-by_top).argsort(axis=1)[:, :2].T
        within = by_branch * self._under_top[tops]
        of_top, share = by_top[rows, tops], within.max(axis=2) / within.sum(axis=2)
        sure = share >= SURE_OF_BRANCH
        topics = np.where(sure, self._branches[within.argmax(axis=2)], self._tops[tops])
        topics[~readable | (of_top < LEAST_CHANCES[: len(tops)])] = -1
        shares = np.where(sure, of_top * share, of_top)
        self._descend(vectors, topics[0], shares[0])
        codes = np.where(topics < 0, -1, topics * 101 + (shares * 100 + 0.5).astype(int))
        firsts, *seconds = (list(map(self._named.__getitem__, row)) for row in codes.tolist())
        return list(map(add, firsts, *seconds)) if seconds else firsts

    def _descend(self, vectors: Floats, topics: Ints, shares: Floats) -> None:
        """Narrow each branch down, for as long as one subtopic stands out."""
        rows = (self._children[topics, 0] >= 0).nonzero()[0]
        while len(rows):
            children = self._children[topics[rows]]
            pulls = np.exp(np.matvec(self._subtrees.take(children, axis=0), vectors[rows])) * (
                children >= 0
            )
            best, share = pulls.argmax(axis=1), pulls.max(axis=1) / pulls.sum(axis=1)
            sure = share >= SURE_OF_SUBTOPIC
            rows = rows[sure]
            topics[rows] = children[sure, best[sure]]
            shares[rows] *= share[sure]
            rows = rows[self._children[topics[rows], 0] >= 0]


def _children_below_branches(paths: list[str]) -> Ints:
    """A row for each topic and a last one for none, padded with -1."""
    row = {path: n for n, path in enumerate(paths)}
    children: list[list[int]] = [[] for _ in range(len(row) + 1)]
    for path, n in row.items():
        if len(lineage(path)) > 2:
            children[row[parent(path)]].append(n)
    width = max(1, *map(len, children))
    return np.array([own + [-1] * (width - len(own)) for own in children])
