"""Cosine K-means."""

import numpy as np

from intently.text.arrays import Floats, membership, totals, unit

RESTARTS, MAX_ROUNDS = 3, 25


def cosine_kmeans(points: Floats, weights: Floats, k: int) -> tuple[Floats, Floats]:
    """Unit centroids, and the weight that each holds. Fewer than `k` if the points are too alike."""
    points, rng = unit(points), np.random.default_rng(0)
    fits = [_fit(points, weights, _seeds(points, weights, k, rng)) for _ in range(RESTARTS)]
    centroids = max(fits, key=lambda fit: float((points @ fit.T).max(axis=1) @ weights))
    return centroids, totals((points @ centroids.T).argmax(axis=1), weights, len(centroids))


def _seeds(points: Floats, weights: Floats, k: int, rng: np.random.Generator) -> Floats:
    """k-means++: each seed is drawn far from those before it."""
    seeds: list[Floats] = []
    distance = np.ones(len(points))
    while len(seeds) < k and distance.max() > 1e-5:
        odds = distance * weights
        seeds.append(points[rng.choice(len(points), p=odds / odds.sum())])
        distance = np.clip(1 - points @ seeds[-1], 0, distance)
    return np.array(seeds)


def _fit(points: Floats, weights: Floats, centroids: Floats) -> Floats:
    for _ in range(MAX_ROUNDS):
        held = membership((points @ centroids.T).argmax(axis=1), len(centroids)).T * weights
        before, centroids = centroids, unit(held[held.any(axis=1)] @ points)
        if np.array_equal(before, centroids):
            break
    return centroids
