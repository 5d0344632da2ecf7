"""The charts of a report on attack detection, with the thresholds marked."""

from collections.abc import Sequence

from facepad._data.labels import LIVE
from facepad._data.metrics import Numbers
from facepad.evaluation import metrics
from facepad.evaluation.pad.figures import pooled, scores_by_kind, working_point
from facepad.evaluation.pad.study import Experiment, Fold
from facepad.evaluation.reports.plots import Plot, histogram
from facepad.evaluation.reports.report import short


def charts(experiment: Experiment, about: str) -> list[Plot]:
    """A curve for each fold or, when there is one, for each type of attack."""
    folds = experiment.folds
    thresholds = {fold.name: _thresholds(fold, experiment.is_cross) for fold in folds}
    det, dots = {}, dict[str, list[tuple[float, float]]]()
    for fold in folds:
        live, attacks = scores_by_kind(fold.test)
        for name, scores in (attacks if len(folds) == 1 else {fold.name: pooled(attacks)}).items():
            curve = metrics.curve(live, scores)
            det[name] = 100 * curve.false_accepts, 100 * curve.false_rejects
            for label, threshold in _labelled([thresholds[fold.name]], len(folds) == 1).items():
                dots.setdefault(label, []).append(_rates(live, scores, threshold[0]))

    def scores_of(title: str, shown: Sequence[Fold]) -> Plot:
        live, attacks = scores_by_kind(trial for fold in shown for trial in fold.test)
        lines = _labelled([thresholds[fold.name] for fold in shown], True)
        return histogram(title, "Score", {LIVE: live} | attacks, lines)

    x_label = "Attacks accepted (APCER) %"
    roc = {name: (x, 100 - y) for name, (x, y) in det.items()}
    roc_dots = {label: [(x, 100 - y) for x, y in points] for label, points in dots.items()}
    apart = {f"Scores of {fold.name}": [fold] for fold in folds} if experiment.is_cross else {}
    return [
        Plot(f"{about}DET", x_label, "Live rejected (BPCER) %", det, "det", dots),
        Plot(f"{about}ROC", x_label, "Live accepted %", roc, marks=roc_dots),
        *(scores_of(title, shown) for title, shown in (apart or {f"{about}Test scores": folds}).items()),
    ]


def _thresholds(fold: Fold, is_cross: bool) -> dict[str, float]:
    if is_cross:
        live, attacks = scores_by_kind(fold.test)
        own = metrics.equal_error_threshold(live, pooled(attacks))
        return {"source threshold": working_point(fold).threshold, "test set's own": own}
    named = dict(zip(("live above", "attack below"), fold.model_thresholds or (), strict=False))
    return ({"threshold": working_point(fold).threshold} if fold.dev or not named else {}) | named


def _labelled(thresholds: Sequence[dict[str, float]], with_number: bool) -> dict[str, list[float]]:
    """The folds' thresholds by label. A label gives the number where the folds agree."""
    values = {label: [each[label] for each in thresholds] for label in thresholds[0]}
    return {label + f" {short(v[0])}" * (with_number and len(set(v)) == 1): v for label, v in values.items()}


def _rates(live: Numbers, attacks: Numbers, threshold: float) -> tuple[float, float]:
    return 100 * metrics.apcer(attacks, threshold), 100 * metrics.bpcer(live, threshold)
