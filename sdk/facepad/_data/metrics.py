"""Error rates as plain functions on arrays. `facepad.evaluation.metrics` is their public home, and has the rules."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.95
Numbers = NDArray[np.float64]


class Curve(NamedTuple):
    """One point for accepting everything, then one for each distinct score as the threshold."""

    thresholds: Numbers
    false_accepts: Numbers
    false_rejects: Numbers


class WorkingPoint(NamedTuple):
    """An equal-error threshold, and the error rate there."""

    threshold: float
    eer: float


def apcer(attacks: ArrayLike, threshold: float) -> float:
    """Return the share of attacks that are accepted.

    Args:
        attacks: Scores of one type of attack.
        threshold: A score above this is accepted.
    """
    return _mean(_scored(attacks) > threshold)


def worst_apcer(attacks_by_type: Mapping[str, ArrayLike], threshold: float) -> float:
    """Return the APCER of the most successful type of attack, which the standard reports.

    Args:
        attacks_by_type: Scores of attacks, by type of attack.
        threshold: A score above this is accepted.
    """
    return float(np.fmax.reduce([math.nan, *(apcer(scores, threshold) for scores in attacks_by_type.values())]))


def bpcer(live: ArrayLike, threshold: float) -> float:
    """Return the share of live presentations that are rejected.

    Args:
        live: Scores of live presentations.
        threshold: A score above this is accepted.
    """
    return _mean(_scored(live) <= threshold)


def acer(live: ArrayLike, attacks_by_type: Mapping[str, ArrayLike], threshold: float) -> float:
    """Return the mean of the worst APCER and the BPCER.

    Args:
        live: Scores of live presentations.
        attacks_by_type: Scores of attacks, by type of attack.
        threshold: A score above this is accepted.
    """
    return (worst_apcer(attacks_by_type, threshold) + bpcer(live, threshold)) / 2


def hter(live: ArrayLike, attacks: ArrayLike, threshold: float) -> float:
    """Return the ACER with all attacks pooled, which some papers report as ACER. It is never the higher one.

    Args:
        live: Scores of live presentations.
        attacks: Scores of attacks.
        threshold: A score above this is accepted.
    """
    return (apcer(attacks, threshold) + bpcer(live, threshold)) / 2


def non_response_rate(scores: ArrayLike) -> float:
    """Return the share with no score: the APNRR of attacks, or the BPNRR of live presentations.

    Args:
        scores: Scores of one class, with NaN for no score.
    """
    return _mean(np.isnan(np.asarray(scores, np.float64)))


def curve(live: ArrayLike, attacks: ArrayLike) -> Curve:
    """Return the thresholds and error rates that make the ROC and DET curves.

    Args:
        live: Scores of live presentations.
        attacks: Scores of attacks.
    """
    live, attacks = np.sort(_scored(live)), np.sort(_scored(attacks))
    thresholds = np.unique(np.concatenate([live, attacks]))

    def rejected(scores: Numbers) -> Numbers:
        return np.append(0, np.searchsorted(scores, thresholds, "right")) / (len(scores) or math.nan)

    return Curve(np.append(-np.inf, thresholds), 1 - rejected(attacks), rejected(live))


def eer(live: ArrayLike, attacks: ArrayLike) -> float:
    """Return the equal error rate: the mean of the two error rates where they are closest.

    Args:
        live: Scores of live presentations.
        attacks: Scores of attacks.
    """
    _, accepts, rejects = curve(live, attacks)
    return float((accepts + rejects)[np.argmin(np.abs(accepts - rejects))] / 2)


def equal_error_threshold(live: ArrayLike, attacks: ArrayLike) -> float:
    """Return the threshold at which `hter` equals `eer`: half-way between two scores, or NaN if a class has none.

    Args:
        live: Scores of live presentations.
        attacks: Scores of attacks.
    """
    thresholds, accepts, rejects = curve(live, attacks)
    if np.isnan(accepts + rejects).any():
        return math.nan
    around = thresholds[np.argmin(np.abs(accepts - rejects)) :][:2].tolist()
    middle = around[0] / 2 + around[-1] / 2
    return middle if around[0] <= middle < around[-1] else around[0]


def tpr_at_fpr(live: ArrayLike, attacks: ArrayLike, target: float) -> float:
    """Return the highest share of live presentations accepted while at most the target share of all attacks is.

    Args:
        live: Scores of live presentations.
        attacks: Scores of attacks.
        target: The highest false positive rate allowed, below 1.
    """
    return 1 - bpcer_at_apcer(live, {"pooled": attacks}, target)


def auc(live: ArrayLike, attacks: ArrayLike) -> float:
    """Return the area under the ROC curve: the chance that live scores above an attack. A tie counts half.

    Args:
        live: Scores of live presentations.
        attacks: Scores of attacks.
    """
    _, accepts, rejects = curve(live, attacks)
    return float(np.trapezoid(1 - rejects, 1 - accepts)) if np.isfinite(accepts + rejects).all() else math.nan


def bpcer_at_apcer(live: ArrayLike, attacks_by_type: Mapping[str, ArrayLike], target: float) -> float:
    """Return the lowest BPCER at which no type of attack has an APCER above the target.

    Args:
        live: Scores of live presentations.
        attacks_by_type: Scores of attacks, by type of attack.
        target: The highest APCER allowed, below 1.
    """
    wrong = [scores for scores in map(_scored, attacks_by_type.values()) if scores.size]
    return bpcer(live, threshold_for(target, wrong, np.zeros(0))) if wrong else math.nan


def threshold_for(rate: float, wrong: Sequence[Numbers], right: Numbers) -> float:
    """At most `rate` of each array in `wrong` lies above it.

    It is raised half-way to the next of the `right` scores, which costs none of them and leaves a margin.
    """
    lowest = max(np.sort(scores)[-1 - int(rate * len(scores) + 1e-9)] for scores in wrong)
    above = right[right > lowest]
    return float((lowest + above.min()) / 2 if above.size else lowest)


def working_point(scores: ArrayLike, is_live: ArrayLike) -> WorkingPoint:
    """Find the equal-error threshold as OULU-NPU's own evaluation does, through VLFeat, with no interpolation.

    The scores are ranked downwards, equal ones in the order given. The threshold is the first score whose acceptance
    would leave the true negative rate no higher than the true positive rate.

    Args:
        scores: Scores of both classes.
        is_live: Whether each score is that of a live presentation.

    Returns:
        The `threshold` and the `eer` there. Both are NaN if a class has no scores.
    """
    values = np.asarray(scores, np.float64)
    order = np.argsort(-values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ranked = np.asarray(is_live, bool)[order]
    if ranked.all() or not ranked.any():
        return WorkingPoint(math.nan, math.nan)
    true_positives = np.append(0, np.cumsum(ranked)) / np.sum(ranked)
    true_negatives = 1 - np.append(0, np.cumsum(~ranked)) / np.sum(~ranked)
    last = np.flatnonzero(true_negatives > true_positives)[-1]
    rate = 1 - (true_negatives if ranked[last] else true_positives)[last]
    return WorkingPoint(float(values[order[last]]), float(rate))


def exact_interval(errors: int, total: int, confidence: float = CONFIDENCE) -> tuple[float, float]:
    """Return the ends of Clopper and Pearson's two-sided interval for an error rate.

    Args:
        errors: The number of errors.
        total: The number of trials, which are taken to be independent.
        confidence: The confidence level.
    """
    from scipy.special import betaincinv

    tail = (1 - confidence) / 2
    low = betaincinv(errors, total - errors + 1, tail) if errors else 0
    high = betaincinv(errors + 1, total - errors, 1 - tail) if errors < total else 1
    return float(low), float(high)


def bootstrap_interval(
    statistic: Callable[[Numbers], float],
    tallies: ArrayLike,
    seed: int = 0,
    resamples: int = 1000,
    confidence: float = CONFIDENCE,
) -> tuple[float, float]:
    """Return the ends of a percentile interval from resampling subjects, whose trials are not independent.

    Args:
        statistic: Computes the figure from the sum of the rows that were drawn.
        tallies: A row of counts for each subject.
        seed: Seeds the draws.
        resamples: How many times to draw.
        confidence: The confidence level.
    """
    rows, rng = np.asarray(tallies, np.float64), np.random.default_rng(seed)
    draws = (np.bincount(rng.integers(len(rows), size=len(rows)), minlength=len(rows)) for _ in range(resamples))
    with np.errstate(invalid="ignore"):
        values = _scored([statistic(np.tensordot(times, rows, 1)) for times in draws])
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2]) if values.size else [math.nan] * 2
    return float(low), float(high)


def _scored(scores: ArrayLike) -> Numbers:
    values = np.asarray(scores, np.float64).ravel()
    return values[~np.isnan(values)]


def _mean(flags: NDArray[np.bool_]) -> float:
    return float(flags.mean()) if flags.size else math.nan
