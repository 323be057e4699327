"""Topics from text, by likeness to the topics' own words and labelled pages."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from intently.records.events import Result
from intently.records.profiles import LabelledPage
from intently.records.replies import TopicChance
from intently.text.arrays import Floats, Ints, changes, membership, softmax, unit
from intently.text.describe import describe
from intently.text.encoders import Encoder
from intently.topics.centres import branch_centres, hubness
from intently.topics.taxonomy import lineage, parent

LEAST_FIRST, LEAST_SECOND = 0.13, 0.2
SHARPNESS = 14.0  # turns cosines into logits
LEAST_LIKENESS = 0.1
SURE_OF_BRANCH, SURE_OF_SUBTOPIC = 0.4, 0.7  # shares of the topic above
PAGES_AT_ONCE = 256


class Classifier:
    def __init__(
        self, taxonomy: Mapping[str, str], pages: Sequence[LabelledPage], encoder: Encoder
    ) -> None:
        self._whitening = encoder.whitening()
        self._paths = list(taxonomy)
        row = {path: n for n, path in enumerate(taxonomy)}
        texts = [
            Result(path, title=path.split("/")[-1], snippet=words)
            for path, words in taxonomy.items()
        ]
        texts += [Result(page.topic, page.url, page.title, page.snippet) for page in pages]
        vectors = np.concatenate(
            [
                unit(
                    encoder.encode(describe(texts[n : n + PAGES_AT_ONCE], keep=False))
                    @ self._whitening
                )
                for n in range(0, len(texts), PAGES_AT_ONCE)
            ]
        )
        labels = [text.id for text in texts]
        top_of = np.array([row[lineage(path)[-1]] for path in taxonomy])

        branches, centres = branch_centres(labels, vectors)
        self._centres = np.ascontiguousarray(centres.T, np.float32)
        branch = np.array([row[path] for path in branches])
        self._first_centres = np.flatnonzero(changes(branch))
        self._branches = branch[self._first_centres]
        self._tops, top = np.unique(top_of[branch], return_inverse=True)
        self._in_top = membership(top, len(self._tops))
        self._under_top = self._in_top[self._first_centres].T.copy()
        tops = top_of[[row[label] for label in labels]]
        pull = hubness(centres, top_of[branch], vectors, tops, SHARPNESS)
        # A broad topic is likelier, but not in proportion to its size.
        self._priors = (-pull - 0.5 * np.log(np.bincount(top)[top])).astype(np.float32)

        self._subtrees = np.zeros((len(row) + 1, vectors.shape[1]), np.float32)
        for label, vector in zip(labels, vectors, strict=True):
            self._subtrees[[row[path] for path in lineage(label)]] += vector
        self._subtrees = unit(self._subtrees)
        self._children = _children_below_branches(row)

    def classify(self, vectors: Floats) -> list[tuple[TopicChance, ...]]:
        """Up to two topics for each, under different top-level ones; none when unsure."""
        vectors = unit(vectors @ self._whitening)
        likeness = vectors @ self._centres
        readable = likeness.max(axis=1) >= LEAST_LIKENESS
        chances = np.exp(likeness * SHARPNESS + self._priors)
        by_top = chances @ self._in_top
        by_top = unit(by_top) ** 2  # the mean of many centres is too timid
        by_branch = np.square(np.add.reduceat(chances, self._first_centres, axis=1))
        rows, found = np.arange(len(vectors)), list[Iterable[tuple[int, float]]]()
        for least in (LEAST_FIRST, LEAST_SECOND):
            top = by_top.argmax(axis=1)
            within = by_branch * self._under_top[top]
            branch, of_top = within.argmax(axis=1), by_top[rows, top].astype(float)
            share = within[rows, branch] / within.sum(axis=1)
            sure = share >= SURE_OF_BRANCH
            topics = np.where(sure, self._branches[branch], self._tops[top])
            topics[~readable | (of_top < least)] = -1
            shares = np.where(sure, of_top * share, of_top)
            if not found:
                self._descend(vectors, topics, shares)
            found.append(zip(topics.tolist(), shares.round(2).tolist(), strict=True))
            by_top[rows, top] = 0
        paths = self._paths
        return [
            tuple([TopicChance(paths[topic], p) for topic, p in pairs if topic >= 0])
            for pairs in zip(*found, strict=True)
        ]

    def _descend(self, vectors: Floats, topics: Ints, shares: Floats) -> None:
        """Narrow each branch down, for as long as one subtopic stands out."""
        rows = np.flatnonzero(self._children[topics, 0] >= 0)
        while len(rows):
            children = self._children[topics[rows]]
            likeness = np.matvec(self._subtrees[children], vectors[rows])
            chances = softmax(np.where(children >= 0, likeness * SHARPNESS, -np.inf))
            best, share = chances.argmax(axis=1), chances.max(axis=1)
            sure = share >= SURE_OF_SUBTOPIC
            rows = rows[sure]
            topics[rows] = children[sure, best[sure]]
            shares[rows] *= share[sure]
            rows = rows[self._children[topics[rows], 0] >= 0]


def _children_below_branches(row: Mapping[str, int]) -> Ints:
    """A row for each topic and a last one for none, padded with -1."""
    children: list[list[int]] = [[] for _ in range(len(row) + 1)]
    for path, n in row.items():
        if len(lineage(path)) > 2:
            children[row[parent(path)]].append(n)
    width = max(1, *map(len, children))
    return np.array([own + [-1] * (width - len(own)) for own in children])
