"""The papers' method: cluster feedback sessions as pseudo-documents, choosing K by CAP.

Sangavikar and Uplaonkar (2016), and Ramappa and Ali Ahammed, both after Lu et al. (2013). The
title's weight, lambda and the range of K are not in those papers.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from intently.behaviour.feedback import FeedbackSession, votes
from intently.goals.cap import score_grouping
from intently.goals.kmeans import cosine_kmeans
from intently.records.models import LearnedGoal
from intently.text.arrays import Floats, Ints
from intently.text.result_set import ResultSet

SKIP_PENALTY = 0.5
LARGEST_K = 5
CENTROID_TERMS = 200


class Clustering(Struct, frozen=True):
    centroids: Floats
    demand: Floats
    cap_by_k: dict[int, float]


def result_vectors(results: ResultSet) -> Floats:
    """TF-IDF of the title twice and the snippet once."""
    return results.term_matrix(results.terms["count"] * results.terms["in_text"] * results.rarity())


def pseudo_document(clicked: Floats, skipped: Floats) -> Floats:
    """For each term, the weight near the clicked results' and far from the skipped ones'."""
    middle, spread = clicked.mean(axis=0), clicked.std(axis=0)
    if not len(skipped):
        return np.asarray(middle)
    low, high = middle - spread, middle + spread
    a = len(clicked) - SKIP_PENALTY * len(skipped)
    b = clicked.sum(axis=0) - SKIP_PENALTY * skipped.sum(axis=0)
    if a > 0:
        best = np.clip(b / a, low, high)
    else:  # a·f² - 2b·f has no minimum inside the interval
        best = np.where(a * low**2 - 2 * b * low < a * high**2 - 2 * b * high, low, high)
    centre, reach = skipped.mean(axis=0), skipped.std(axis=0)
    nested = np.abs(middle - centre) <= np.abs(spread - reach)
    return np.where(nested, 0, np.maximum(best, 0))


def nearest_centroid(vectors: Floats, centroids: Floats) -> Ints:
    """-1 for a result that shares no term with any."""
    closeness = vectors @ centroids.T
    return np.where(closeness.max(axis=1) > 0, closeness.argmax(axis=1), -1)


def cluster_by_cap(
    points: Floats,
    weights: Floats,
    vectors: Floats,
    ids: Sequence[str],
    sessions: Sequence[FeedbackSession],
) -> Clustering:
    """Cluster `points` for each K, and keep the K whose split of the results has the best CAP."""
    useful = points.any(axis=1)
    if not useful.any():
        return Clustering(points[:0], weights[:0], {})
    fits = {k: cosine_kmeans(points[useful], weights[useful], k) for k in range(1, LARGEST_K + 1)}
    cap_by_k = {
        k: score_grouping(
            sessions, dict(zip(ids, nearest_centroid(vectors, centroids).tolist(), strict=True))
        ).cap
        for k, (centroids, _) in fits.items()
    }
    return Clustering(*fits[max(cap_by_k, key=cap_by_k.__getitem__)], cap_by_k)


def learn_goals(
    results: ResultSet, ids: Sequence[str], sessions: Sequence[FeedbackSession]
) -> tuple[list[LearnedGoal], dict[int, float]]:
    vectors, row = result_vectors(results), {result: n for n, result in enumerate(ids)}
    documents = np.zeros((len(sessions), vectors.shape[1]), np.float32)
    for document, session in zip(documents, sessions, strict=True):
        examined = [result for result in session.examined() if result in row]
        clicked = [row[result] for result in examined if result in session.clicks]
        skipped = [row[result] for result in examined if result not in session.clicks]
        if clicked:
            document[:] = pseudo_document(vectors[clicked], vectors[skipped])
    found = cluster_by_cap(documents, np.array(votes(sessions)), vectors, ids, sessions)
    goals = []
    for centroid, demand in zip(found.centroids, found.demand.tolist(), strict=True):
        heaviest = np.argsort(-centroid, kind="stable")[: min(CENTROID_TERMS, (centroid > 0).sum())]
        terms, weights = results.vocabulary[heaviest].tolist(), centroid[heaviest].tolist()
        goals.append(LearnedGoal(demand, [], terms, weights, b""))
    return goals, found.cap_by_k


def assign(results: ResultSet, goals: Sequence[LearnedGoal]) -> Ints:
    """Each result joins its nearest goal."""
    if not goals:
        return np.full(len(results), -1)
    centroids = np.zeros((len(goals), len(results.vocabulary)), np.float32)
    for centroid, goal in zip(centroids, goals, strict=True):
        _, ours, theirs = np.intersect1d(results.vocabulary, goal.terms, return_indices=True)
        centroid[ours] = np.array(goal.weights)[theirs]
    return nearest_centroid(result_vectors(results), centroids)
