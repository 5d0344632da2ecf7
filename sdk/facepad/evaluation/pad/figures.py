"""The figures of scored folds, as the dictionaries that go into report.json."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from facepad._data.labels import LIVE
from facepad._data.metrics import Numbers, WorkingPoint
from facepad.errors import InputError
from facepad.evaluation import metrics
from facepad.evaluation.pad.study import Fold, Trial

Figures = dict[str, Any]
Decided = list[tuple[Trial, float]]
"""Each trial with 1 if it was accepted, -1 if not, or NaN: folds with different thresholds can be pooled so."""

APCER_TARGETS = (0.01, 0.05, 0.1)
FPR_TARGET = 0.01
_AVERAGED = (
    "apcer",
    "bpcer",
    "acer",
    "apcer_pooled",
    "hter",
    "apnrr",
    "bpnrr",
    "dev_eer",
    "eer",
    "auc",
    "hter_at_test_threshold",
)
_AVERAGED_BY_KEY = ("apcer_by_type", "acer_by_type", "bpcer_at_apcer", "tpr_at_fpr")


def scores_by_kind(trials: Iterable[Trial], per_frame: bool = False) -> tuple[Numbers, dict[str, Numbers]]:
    """The live scores, and the attacks' by type."""
    return _by_kind(_observations(trials, per_frame))


def pooled(attacks_by_type: dict[str, Numbers]) -> Numbers:
    return np.concatenate([np.zeros(0), *attacks_by_type.values()])


def working_point(fold: Fold, per_frame: bool = False) -> WorkingPoint:
    if fold.threshold is not None:
        return WorkingPoint(fold.threshold, math.nan)
    observed = list(_observations(fold.dev, per_frame))
    point = metrics.working_point([score for _, score in observed], [trial.is_live for trial, _ in observed])
    if math.isnan(point.eer):
        raise InputError(f"The dev set of {fold.name} must have both live captures and attacks with a score.")
    return point


def fold_figures(fold: Fold, per_frame: bool = False) -> Figures:
    threshold, dev_eer = working_point(fold, per_frame)
    live, attacks = scores_by_kind(fold.test, per_frame)
    dev = [score for _, score in _observations(fold.dev, per_frame)]
    own = metrics.equal_error_threshold(live, pooled(attacks))
    return {
        "name": fold.name,
        "model_sha256": fold.model_sha256,
        "threshold": threshold,
        "dev_eer": dev_eer,
        "dev_total": len(dev),
        "dev_no_score": int(np.isnan(dev).sum()),
        **_error_rates(live, attacks, threshold),
        "eer": metrics.eer(live, pooled(attacks)),
        "auc": metrics.auc(live, pooled(attacks)),
        "bpcer_at_apcer": {f"{rate:g}": metrics.bpcer_at_apcer(live, attacks, rate) for rate in APCER_TARGETS},
        "tpr_at_fpr": {str(FPR_TARGET): metrics.tpr_at_fpr(live, pooled(attacks), FPR_TARGET)},
        "test_threshold": own,
        "hter_at_test_threshold": metrics.hter(live, pooled(attacks), own),
    }


def summary(folds: Sequence[Fold], per_frame: bool = False) -> Figures:
    """One fold's figures or, of several, each rate's mean and standard deviation. `folds` has each fold's."""
    each = [fold_figures(fold, per_frame) for fold in folds]
    if len(each) == 1:
        return each[0] | {"folds": each}
    figures: Figures = {}
    for name in _AVERAGED:
        figures[name], figures[f"{name}_std"] = _mean_and_deviation([fold[name] for fold in each])
    for name in _AVERAGED_BY_KEY:
        keys = dict.fromkeys(key for fold in each for key in fold[name])
        spread = {key: _mean_and_deviation([fold[name].get(key, math.nan) for fold in each]) for key in keys}
        figures[name] = {key: mean for key, (mean, _) in spread.items()}
        figures[f"{name}_std"] = {key: deviation for key, (_, deviation) in spread.items()}
    return figures | {name: sum(fold[name] for fold in each) for name in ("total", "no_score")} | {"folds": each}


def decided(folds: Sequence[Fold]) -> Decided:
    thresholds = [working_point(fold).threshold for fold in folds]
    return [
        (trial, math.nan if math.isnan(trial.score) else 1 if trial.score > threshold else -1)
        for fold, threshold in zip(folds, thresholds, strict=True)
        for trial in fold.test
    ]


def breakdown(decisions: Decided, column: str) -> dict[str, Figures]:
    groups: dict[str, Decided] = {}
    spellings: dict[str, str] = {}
    for trial, decision in decisions:
        value = trial.columns.get(column, "")
        groups.setdefault(spellings.setdefault(value.casefold(), value), []).append((trial, decision))
    return {value: _error_rates(*_by_kind(group), 0) for value, group in sorted(groups.items())}


def intervals(decisions: Decided, seed: int) -> Figures:
    """For each kind its error rate and 95% intervals. Those over subjects need at least two, all named."""
    kinds = {kind: index for index, kind in enumerate(sorted({LIVE, *(trial.kind for trial, _ in decisions)}))}
    subjects = {subject: index for index, subject in enumerate(sorted({trial.subject for trial, _ in decisions}))}
    tallies = np.zeros((len(subjects), len(kinds), 3))
    for trial, decision in decisions:
        counts = decision == (-1 if trial.is_live else 1), not math.isnan(decision), 1
        tallies[subjects[trial.subject], kinds[trial.kind]] += counts

    def over_subjects(statistic: Any) -> tuple[float, float] | None:
        if len(subjects) < 2 or "" in subjects:
            return None
        return metrics.bootstrap_interval(lambda sums: statistic(sums[:, 0] / sums[:, 1]), tallies, seed)

    def acer(rates: Numbers) -> float:
        return (rates[kinds[LIVE]] + np.fmax.reduce(np.delete(rates, kinds[LIVE]), initial=math.nan)) / 2

    by_kind = {}
    for kind, index in kinds.items():
        errors, scored, total = map(int, tallies[:, index].sum(0))
        by_kind[kind] = {
            "total": total,
            "no_score": total - scored,
            "errors": errors,
            "rate": errors / scored if scored else math.nan,
            "exact": metrics.exact_interval(errors, scored),
            "over_subjects": over_subjects(lambda rates, index=index: rates[index]),
        }
    rate = float(acer(np.array([figures["rate"] for figures in by_kind.values()])))
    return {"kinds": by_kind, "acer": {"rate": rate, "over_subjects": over_subjects(acer)}}


def _observations(trials: Iterable[Trial], per_frame: bool) -> Iterable[tuple[Trial, float]]:
    return ((trial, score) for trial in trials for score in (trial.frame_scores if per_frame else [trial.score]))


def _by_kind(observations: Iterable[tuple[Trial, float]]) -> tuple[Numbers, dict[str, Numbers]]:
    scores: dict[str, list[float]] = {LIVE: []}
    for trial, score in observations:
        scores.setdefault(trial.kind, []).append(score)
    arrays = {kind: np.array(scores[kind], np.float64) for kind in sorted(scores)}
    return arrays.pop(LIVE), arrays


def _error_rates(live: Numbers, attacks: dict[str, Numbers], threshold: float) -> Figures:
    every_attack = pooled(attacks)
    return {
        "total": len(live) + len(every_attack),
        "no_score": int(np.isnan(live).sum() + np.isnan(every_attack).sum()),
        "live_total": len(live),
        "apcer": metrics.worst_apcer(attacks, threshold),
        "bpcer": metrics.bpcer(live, threshold),
        "acer": metrics.acer(live, attacks, threshold),
        "apcer_by_type": {kind: metrics.apcer(scores, threshold) for kind, scores in attacks.items()},
        "acer_by_type": {kind: metrics.hter(live, scores, threshold) for kind, scores in attacks.items()},
        "apcer_pooled": metrics.apcer(every_attack, threshold),
        "hter": metrics.hter(live, every_attack, threshold),
        "apnrr": metrics.non_response_rate(every_attack),
        "bpnrr": metrics.non_response_rate(live),
    }


def _mean_and_deviation(values: Sequence[float]) -> tuple[float, float]:
    """Over the folds that have the rate, with n − 1."""
    known = [value for value in values if not math.isnan(value)]
    return float(np.mean(known)) if known else math.nan, float(np.std(known, ddof=1)) if known[1:] else math.nan
