"""The report on face matching."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from facepad._data.metrics import Numbers
from facepad._training.thresholds import samples_needed
from facepad.evaluation import metrics
from facepad.evaluation.matching import scores
from facepad.evaluation.matching.study import Label, MatchingStudy, Normalization, Trials
from facepad.evaluation.reports.plots import Plot, histogram
from facepad.evaluation.reports.report import Cell, Headline, Report, Table, percent, share, short

_FALSE_ACCEPT_RATES = (0.001, 0.01)
_FALSE_ALARM_RATES = (0.01, 0.1)
_RATES = {"vr_at_0.001": "VR at 0.1% FAR", "vr_at_0.01": "VR at 1% FAR", "eer": "EER", "auc": "AUC", "rank_1": "Rank 1"}
_AT_THRESHOLD = {"vr_at_threshold": "VR", "far_at_threshold": "FAR"}
_OPEN_SET = {f"dir_at_{rate:g}": f"Identified at {rate:.0%} false alarms" for rate in _FALSE_ALARM_RATES}
_MAX_RANKS = 10


def matching_report(study: MatchingStudy) -> Report:
    report = study.empty_report()
    found: dict[str, dict[str, Any]] = {}
    roc, cmc, spread = {}, {}, dict[str, Numbers]()
    for trials in study.trials:
        enrolled = [label for label in trials.gallery if not label.error]
        subjects = list(dict.fromkeys(label.subject for label in trials.gallery))
        owners = [label.subject for label in enrolled]
        similarities = _matrix(trials.rows, len(enrolled))
        raw = final = scores.best_by_subject(similarities, owners, subjects)
        if study.normalization is Normalization.Z:
            final = scores.z_normalized(raw)
        elif study.normalization is Normalization.MDS:
            projected = scores.mds_normalized(similarities, _matrix(trials.gallery_rows, len(enrolled)))
            final = scores.best_by_subject(projected, owners, subjects)
        is_mate = np.array([label.subject for label in trials.probes])[:, None] == np.array(subjects)
        found[trials.name] = _figures(trials, raw, final, is_mate, study.threshold)

        curve = metrics.curve(*scores.pairs(final, is_mate))
        shown = curve.false_accepts > 0
        roc[trials.name] = 100 * curve.false_accepts[shown][1:], 100 - 100 * curve.false_rejects[shown][1:]
        cmc[trials.name] = np.arange(len(found[trials.name]["cmc"])) + 1, 100 * np.array(found[trials.name]["cmc"])
        spread = spread or {"Same person": raw[is_mate], "Two people": raw[~is_mate]}
        report.scores.append(
            _score_table(f"similarities-{trials.name}", trials, [e.name for e in enrolled], similarities)
        )
        if study.normalization is not Normalization.NONE:
            report.scores.append(_score_table(f"normalized-{trials.name}", trials, subjects, final))

    report.figures["experiments"] = found
    report.headline = _headline(found, study.threshold)
    report.tables += _tables(found, study.threshold)
    mark = {f"threshold {short(study.threshold)}": [study.threshold]}
    report.plots += [
        Plot("ROC", "False accepts %", "Verified %", roc, "log_x"),
        Plot("CMC", "Rank", "Identified %", cmc),
        histogram(f"Raw similarities: {study.trials[0].name}", "Similarity", spread, mark),
    ]
    needed = samples_needed(min(_FALSE_ACCEPT_RATES))
    if few := [name for name, figures in found.items() if figures["impostor_pairs"] < needed]:
        report.notes.append(f"A FAR of 0.1% takes {needed:,} impostor pairs to show; too few in: {', '.join(few)}.")
    _add_unscored(report, study.trials)
    return report


def _matrix(rows: Sequence[Sequence[float]], width: int) -> Numbers:
    matrix = np.array([row or [math.nan] * width for row in rows], np.float64).reshape(len(rows), width)
    return np.where(np.isfinite(matrix), matrix, np.nan)


def _figures(trials: Trials[Label], raw: Numbers, final: Numbers, is_mate: Any, threshold: float) -> dict[str, Any]:
    (genuine, impostors), ranks = scores.pairs(final, is_mate), scores.ranks(final, is_mate)
    raw_genuine, raw_impostors = scores.pairs(raw, is_mate)
    last_rank = min(final.shape[1], _MAX_RANKS)
    cmc = [float(np.mean(ranks <= rank)) if ranks.size else math.nan for rank in range(1, last_rank + 1)]
    figures: dict[str, Any] = {
        "gallery": len(trials.gallery),
        "probes": len(trials.probes),
        "no_score": int(np.isnan(raw).all(1).sum()),
        "impostor_pairs": len(impostors),
        **{f"vr_at_{rate:g}": _accepted_at(rate, genuine, impostors) for rate in _FALSE_ACCEPT_RATES},
        "eer": metrics.eer(genuine, impostors),
        "auc": metrics.auc(genuine, impostors),
        "rank_1": cmc[0],
        "cmc": cmc,
        "vr_at_threshold": 1 - metrics.bpcer(raw_genuine, threshold),
        "far_at_threshold": metrics.apcer(raw_impostors, threshold),
    }
    if strangers := len(unknown := final[~is_mate.any(1)]):
        identified, alarms = np.where(ranks == 1, genuine, scores.MISSED), np.fmax.reduce(unknown, 1)
        figures["strangers"] = strangers
        figures |= {f"dir_at_{rate:g}": _accepted_at(rate, identified, alarms) for rate in _FALSE_ALARM_RATES}
    return figures | ({"paper": trials.paper} if trials.paper else {})


def _accepted_at(rate: float, genuine: Numbers, impostors: Numbers) -> float:
    return 1 - metrics.bpcer_at_apcer(genuine, {"impostors": impostors}, rate)


def _headline(found: Mapping[str, Mapping[str, Any]], threshold: float) -> list[Headline]:
    def worst(label: str, key: str, sign: int, detail: str) -> Headline:
        name = min(found, key=lambda name: np.nan_to_num(sign * found[name][key], nan=math.inf))
        return Headline(label, share(found[name][key]), detail + f"; worst experiment ({name})" * (len(found) > 1))

    return [
        worst("Same person matched", "vr_at_threshold", 1, "VR"),
        worst("Two people matched", "far_at_threshold", -1, "FAR"),
        worst("Right person ranked first", "rank_1", 1, "rank 1"),
        Headline("Threshold", str(short(threshold)), "the model's own"),
    ]


def _tables(found: Mapping[str, Mapping[str, Any]], threshold: float) -> list[Table]:
    def row(name: str, figures: Mapping[str, Any], counts: Sequence[str], rates: Mapping[str, str]) -> list[Cell]:
        return [name, *(figures.get(key) for key in counts), *(percent(figures[key]) for key in rates)]

    main, counts = [], ("gallery", "probes", "no_score")
    for name, figures in found.items():
        main.append(row(name, figures, counts, _RATES))
        if "paper" in figures:
            main.append(row("  the paper", figures["paper"], counts, _RATES))
    own: list[list[Cell]] = [
        [name, percent(figures["vr_at_threshold"]), round(100 * figures["far_at_threshold"], 3)]
        for name, figures in found.items()
    ]
    title = f"Raw similarities at the model's own threshold, {threshold:.4g} (%)"
    tables = [
        Table("matching", "Matching (%)", ["Experiment", "Gallery", "Probes", "No score", *_RATES.values()], main),
        Table("threshold", title, ["Experiment", *_AT_THRESHOLD.values()], own),
    ]
    if rows := [row(name, f, ["strangers"], _OPEN_SET) for name, f in found.items() if "strangers" in f]:
        tables.append(Table("open-set", "Open set (%)", ["Experiment", "Strangers", *_OPEN_SET.values()], rows))
    return tables


def _score_table(name: str, trials: Trials[Label], columns: Sequence[str], matrix: Numbers) -> Table:
    rows = [
        [label.name, label.subject, *row] for label, row in zip(trials.probes, matrix.round(6).tolist(), strict=True)
    ]
    return Table(name, name, ["probe", "subject", *columns], rows)


def _add_unscored(report: Report, all_trials: Sequence[Trials[Label]]) -> None:
    failed: dict[Label, None] = {}
    for trials in all_trials:
        failed |= {label: None for label in trials.gallery if label.error}
        failed |= {label: None for label, row in zip(trials.probes, trials.rows, strict=True) if not row}
    if failed:
        rows = [[label.name, label.error or "No face was found."] for label in failed]
        report.unreadable = sum(bool(label.error) for label in failed)
        report.tables.append(Table("no-score", "Files with no score", ["Name", "Cause"], rows, False))
        report.notes.append(
            f"Files with no score: {len(rows)}. They count as false rejects and as misses. The first is {rows[0][0]}: "
            f"{rows[0][1]}"
        )
