"""The few plain figures that a report on attack detection opens with."""

import math
from collections.abc import Callable, Iterable, Mapping

from facepad._data.labels import LIVE
from facepad.evaluation.pad.figures import FPR_TARGET, Figures
from facepad.evaluation.pad.study import Experiment, PadStudy
from facepad.evaluation.reports.report import Headline, share, short


def headline(study: PadStudy, summaries: Mapping[str, Figures]) -> list[Headline]:
    """`summaries` has each experiment's figures, by its protocol."""
    if len(summaries) > 1:
        return [
            Headline(f"Protocol {protocol}: average error", share(found["acer"]), _both_errors(found))
            for protocol, found in summaries.items()
        ]
    [experiment], [found] = study.experiments, summaries.values()
    return _across_data_sets(found) if experiment.is_cross else _within_data_set(experiment, found)


def _both_errors(found: Figures) -> str:
    rates = f"ACER; {share(found['apcer'])} of the worst attacks accepted, {share(found['bpcer'])} of live rejected"
    return "; ".join(filter(None, [rates, _worst(found, lambda fold: fold["acer"])]))


def _within_data_set(experiment: Experiment, found: Figures) -> list[Headline]:
    kinds, is_single = found["intervals"]["kinds"], len(experiment.folds) == 1

    def count(kind: str) -> str:
        return f"{kinds[kind]['errors']:,} of {kinds[kind]['total'] - kinds[kind]['no_score']:,}"

    def rate(label: str, name: str, detail: str) -> Headline:
        over_folds = _worst(found, lambda fold: fold[name])
        return Headline(label, share(found[name]), "; ".join(filter(None, [detail, over_folds])))

    by_type = sorted(
        (kind for kind, value in found["apcer_by_type"].items() if value >= 0), key=found["apcer_by_type"].get
    )
    attacks = ", ".join(f"{kind} {count(kind)}" for kind in by_type[:-4:-1]) if is_single else ""
    figures = [
        rate("Attacks accepted, worst type", "apcer", attacks),
        rate("Live faces rejected", "bpcer", count(LIVE) * is_single),
        rate("Average of the two", "acer", "ACER"),
    ]
    figures = [figure for figure, name in zip(figures, ("apcer", "bpcer", "acer"), strict=True) if found[name] >= 0]
    thresholds = _span(fold["threshold"] for fold in found["folds"])
    own = {fold.model_thresholds for fold in experiment.folds}
    detail = "a score above it is accepted"
    if len(own) == 1 and (limits := own.pop()):
        detail = f"an app is told live above {short(limits[0])}, and attack below {short(limits[1])}"
        detail = "from the dev set; " * bool(experiment.folds[0].dev) + detail
    return [*figures, Headline("Threshold", thresholds, detail)]


def _across_data_sets(found: Figures) -> list[Headline]:
    def rate(label: str, about: str, value: Callable[[Figures], float], sign: int = 1) -> Headline:
        return Headline(label, share(value(found)), "; ".join(filter(None, [about, _worst(found, value, sign)])))

    return [
        rate("Error at the source sets' threshold", "HTER, as if deployed", lambda f: f["hter"]),
        rate(
            "Error at the test set's own threshold",
            "HTER, as most papers give it",
            lambda f: f["hter_at_test_threshold"],
        ),
        rate("How often live outscores an attack", "AUC", lambda f: f["auc"], -1),
        rate(
            f"Live accepted when {FPR_TARGET:.0%} of attacks pass",
            "TPR",
            lambda f: f["tpr_at_fpr"][str(FPR_TARGET)],
            -1,
        ),
    ]


def _worst(found: Figures, value: Callable[[Figures], float], sign: int = 1) -> str:
    """Empty for one fold. `sign` is -1 where lower is worse."""
    folds = [fold for fold in found["folds"] if not math.isnan(value(fold))]
    if len(found["folds"]) < 2 or not folds:
        return ""
    worst = max(folds, key=lambda fold: sign * value(fold))
    return f"mean of {len(folds)}, worst {share(value(worst))} ({worst['name']})"


def _span(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(str(short(end)) for end in (ordered[0], ordered[-1])))
