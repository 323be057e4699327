"""Fits a taste model: a ridge regression for the crowd's liking, then the directions in which
one person's lists agree with each other.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, lsqr

from intently.ranking.crowd import log_ratios
from intently.ranking.features import CATEGORY_SLOTS, Features
from intently.ranking.taste import bounded_liking, surprises
from intently.records.models import TasteModel
from intently.text.arrays import Flags, Floats, Ints, totals

COMPONENTS, DIRECTIONS = 64, 16
DAMPING = 5.0
SPREAD = 0.15  # the variance of log ratios that no number of views explains away
SHRINKAGE = 0.5


class PastList(Struct, frozen=True):
    person: int
    items: Ints  # rows of the features
    counts: Floats  # the crowd's, for this query
    clicked: Floats
    position_rates: Floats


def fit_taste(
    features: Features, scales: dict[str, list[float]], lists: Sequence[PastList]
) -> TasteModel:
    items = np.concatenate([past.items for past in lists])
    count = len(features.dense)
    clicks = totals(items, np.concatenate([past.clicked for past in lists]), count)
    expected = totals(items, np.concatenate([past.position_rates for past in lists]), count)
    liking_weights, offset = _liking(features, clicks, expected * clicks.sum() / expected.sum())
    liking = bounded_liking(features.times(liking_weights) + offset)

    axes = _principal_axes(features, expected > 0)
    places = features.times(axes)
    evidence = np.zeros((len(lists), COMPONENTS + 1))
    for row, past in zip(evidence, lists, strict=True):
        popularity = log_ratios(past.counts, liking[past.items])
        surprise = surprises(past.clicked, past.position_rates, popularity)
        row[:-1], row[-1] = surprise @ places[past.items], surprise @ popularity
    directions = _agreement(evidence, np.array([past.person for past in lists]))
    spread = (places[expected > 0] @ directions[:-1]).std() * (evidence @ directions).std()
    directions /= np.sqrt(spread) + 1e-6  # so that models fitted at different times share a scale
    weights = np.column_stack([liking_weights, axes @ directions[:-1]]).astype("<f4")
    return TasteModel(
        list(scales), list(scales.values()), weights.tobytes(), offset, directions[-1].tolist()
    )


def _liking(features: Features, clicks: Floats, expected: Floats) -> tuple[Floats, float]:
    trust = np.sqrt((expected > 0) / (1 / (expected + 0.5) + SPREAD))
    ratios = np.log((clicks + 0.5) / (expected + 0.5))
    offset = float(np.average(ratios, weights=trust**2))
    weighted = LinearOperator(
        (len(trust), features.dense.shape[1] + CATEGORY_SLOTS),
        matvec=lambda weights: trust * features.times(weights.astype(np.float32)),
        rmatvec=lambda errors: features.transposed_times((trust * errors).astype(np.float32)),
        dtype=float,
    )
    return lsqr(weighted, trust * (ratios - offset), damp=DAMPING, iter_lim=40)[0], offset


def _principal_axes(features: Features, seen: Flags) -> Floats:
    """By subspace iteration (Halko, Martinsson and Tropp 2011), over the results that were `seen`."""
    shape = (features.dense.shape[1] + CATEGORY_SLOTS, COMPONENTS)
    axes = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(5):
        places = features.times(axes)
        places -= places[seen].mean(axis=0)
        axes = np.linalg.qr(features.transposed_times(places * seen[:, None]))[0]
    return axes


def _agreement(evidence: Floats, people: Ints) -> Floats:
    """Maps evidence to the directions in which a person's other lists can be predicted from one."""
    by_person = csr_array((np.ones(len(people)), (people, np.arange(len(people))))) @ evidence
    within = evidence.T @ evidence
    between = by_person.T @ by_person - within
    spreads, axes = np.linalg.eigh(within)
    whitening = axes / np.sqrt(spreads + SHRINKAGE * spreads.mean() + 1e-9)
    shared, directions = np.linalg.eigh(whitening.T @ between @ whitening)
    # Rounding alone gives tiny positive values, where no one has two lists.
    strengths = np.sqrt(np.where(shared > 1e-6, shared, 0))
    return np.asarray((whitening @ directions * strengths)[:, -DIRECTIONS:])
