"""Fits the estimate of satisfaction to what people said."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from intently.records.surveys import FACTORS, RATED_ONLY, Calibration, RatedSearch
from intently.satisfaction.dependency import weighted_mean

LEAST_SURVEYS, MOST_A_PERSON = 30, 3
# The line is drawn to "no change" as if by this many surveys, whose estimates vary this much.
PRIOR_SURVEYS, PRIOR_VARIANCE = 20, 0.05
LEAST_SLOPE = 0.1  # so that searches keep their order


def _weights(surveys: Sequence[RatedSearch], anonymous_people: float) -> list[float]:
    """Anyone can make up anonymous visitors, so they share a limit too."""
    counts = Counter(rated.person or rated.search for rated in surveys)
    weights = [min(MOST_A_PERSON / counts[rated.person or rated.search], 1) for rated in surveys]
    is_visitor = [(rated.person or "").startswith("s:") for rated in surveys]
    pairs = list(zip(weights, is_visitor, strict=True))
    visitors = sum(weight for weight, anonymous in pairs if anonymous)
    share = min(anonymous_people * MOST_A_PERSON / (visitors or 1), 1)
    return [weight * share if anonymous else weight for weight, anonymous in pairs]


def fit(surveys: Sequence[RatedSearch], anonymous_people: float) -> Calibration:
    surveys = [rated for rated in surveys if not rated.search.startswith(RATED_ONLY)]
    weights = _weights(surveys, anonymous_people)
    if (count := round(sum(weights), 6)) < LEAST_SURVEYS:
        return Calibration()
    guessed = [rated.estimate for rated in surveys]
    said = [((weighted_mean(rated.ratings, FACTORS) or 1) - 1) / 9 for rated in surveys]
    mean_guessed, mean_said = fmean(guessed, weights), fmean(said, weights)
    apart = [estimate - mean_guessed for estimate in guessed]
    spread = count * fmean([x * x for x in apart], weights)
    together = count * fmean([x * y for x, y in zip(apart, said, strict=True)], weights)
    prior = PRIOR_SURVEYS * PRIOR_VARIANCE
    slope = max((together + prior) / (spread + prior), LEAST_SLOPE)
    centre = fmean((mean_said, mean_guessed), (count, PRIOR_SURVEYS))
    return Calibration(slope, centre - slope * mean_guessed, len(surveys))
