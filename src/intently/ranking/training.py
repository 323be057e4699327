"""Trains LambdaMART, and adopts it only if it beats the fixed fusion on the latest searches."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy.optimize import minimize
from scipy.special import expit

from intently.ranking.forest import read_forest
from intently.ranking.fusion import Fusion
from intently.records.models import LearnedRanker, TasteModel
from intently.records.replies import RankerTrial
from intently.text.arrays import Floats

LEAST_EXAMPLES = 500
HELD_OUT_SHARE = 0.2
SURE = 1.645  # standard errors: one-sided, 95%
TREES = 60
PARAMETERS = {
    "objective": "lambdarank",
    "learning_rate": 0.05,
    "num_leaves": 8,
    "max_depth": 4,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.6,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))


class Example(Struct, frozen=True):
    """A past search's signals as they stood at the time, and its clicks."""

    search: str
    results: list[str]
    values: Floats
    clicked: Floats
    # Log-odds that a result owed to standing elsewhere than the engine put it. No signal may claim them.
    placement: Floats


def ndcg(clicked: Floats) -> float:
    """At 10, for a list with a 1 at each clicked place."""
    top = clicked[:10]
    return float(top @ _DISCOUNTS[: len(top)] / _DISCOUNTS[: int(clicked.sum())].sum())


def ndcg_by(scores: Floats, clicked: Floats) -> float:
    return ndcg(clicked[np.argsort(-scores, kind="stable")])


def scores_under(fusion: Fusion, examples: Sequence[Example]) -> Floats:
    return np.array(
        [ndcg_by(fusion.credits(e.values).sum(axis=0) + e.placement, e.clicked) for e in examples]
    )


def train(
    examples: Sequence[Example], taste: TasteModel
) -> tuple[LearnedRanker | None, RankerTrial]:
    """`examples` are in time order."""
    cut = round(len(examples) * (1 - HELD_OUT_SHARE))
    held_out = examples[cut:]
    learned = scores_under(Fusion(fit(examples[:cut], taste)), held_out)
    fixed = scores_under(Fusion(), held_out)
    wins = bool((learned - fixed).mean() > SURE * (learned - fixed).std() / np.sqrt(len(held_out)))
    verdict = (
        f"it {'beat' if wins else 'did not clearly beat'} the fixed fusion on held-out searches"
    )
    trial = RankerTrial(
        wins, verdict, len(held_out), round(float(fixed.mean()), 4), round(float(learned.mean()), 4)
    )
    return fit(examples, taste) if wins else None, trial


def fit(examples: Sequence[Example], taste: TasteModel) -> LearnedRanker:
    """The trees start from a linear model: alone, they waste thin data on learning straight lines."""
    import lightgbm

    values = np.concatenate([example.values for example in examples], axis=1).T.astype(float)
    clicked = np.concatenate([example.clicked for example in examples])
    placement = np.concatenate([example.placement for example in examples])
    sizes = [len(example.clicked) for example in examples]
    weights = _listwise_weights(values, clicked, placement, sizes)
    start = values @ weights + placement
    data = lightgbm.Dataset(values, clicked, group=sizes, init_score=start)
    forest = read_forest(lightgbm.train(PARAMETERS, data, TREES).dump_model()["tree_info"])
    uncalibrated = Fusion(LearnedRanker(weights.tolist(), forest, taste, (1, 0)))
    some = examples[-2000:]
    scores = np.concatenate(
        [uncalibrated.credits(e.values).sum(axis=0) + e.placement for e in some]
    )
    return LearnedRanker(
        weights.tolist(), forest, taste, _calibration(scores, clicked[-len(scores) :])
    )


def _listwise_weights(
    values: Floats, clicked: Floats, placement: Floats, sizes: list[int]
) -> Floats:
    """Each list's clicks as draws from a softmax over its results."""
    starts = np.cumsum([0, *sizes[:-1]])
    centred = values - np.repeat(
        np.add.reduceat(values, starts) / np.array(sizes)[:, None], sizes, axis=0
    )
    spread = centred.std(axis=0)
    used = spread > 1e-5
    scaled = centred[:, used] / spread[used]
    targets = clicked / np.repeat(np.add.reduceat(clicked, starts), sizes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = scaled @ weights + placement
        scores -= np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        return -targets @ scores + 5 * weights @ weights, (
            np.exp(scores) - targets
        ) @ scaled + 10 * weights

    weights = np.zeros(len(used))
    if used.any():
        fitted = minimize(
            loss, np.zeros(used.sum()), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
        )
        weights[used] = fitted.x / spread[used]
    return weights


def _calibration(scores: Floats, clicked: Floats) -> tuple[float, float]:
    """Platt scaling."""

    def loss(line: Floats) -> tuple[float, Floats]:
        logits = line[0] * scores + line[1]
        errors = expit(logits) - clicked
        return float(np.mean(np.logaddexp(0, logits) - clicked * logits)), np.array(
            [errors @ scores, errors.sum()]
        ) / len(scores)

    slope, offset = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.1, 10), (None, None)]).x
    return float(slope), float(offset)
