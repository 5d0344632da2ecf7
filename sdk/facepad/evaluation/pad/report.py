"""The report on attack detection."""

import math
from collections.abc import Sequence

from facepad._data.labels import LIVE
from facepad.evaluation.pad import figures
from facepad.evaluation.pad.attempts import add_attempts
from facepad.evaluation.pad.charts import charts
from facepad.evaluation.pad.errors import add_errors
from facepad.evaluation.pad.figures import APCER_TARGETS, FPR_TARGET, Figures
from facepad.evaluation.pad.headline import headline
from facepad.evaluation.pad.oulu_npu_tables import paper_tables
from facepad.evaluation.pad.rate_tables import Column, fold_rows, rate, threshold
from facepad.evaluation.pad.score_folders import score_tables
from facepad.evaluation.pad.splits import SINGLE_FOLD
from facepad.evaluation.pad.study import Experiment, Fold, PadStudy
from facepad.evaluation.reports.report import Cell, Report, Table, percent, short


def pad_report(study: PadStudy) -> Report:
    report = study.empty_report()
    per_frame = any(len(trial.frame_scores) > 1 for fold in study.folds for trial in fold.test)
    if study.experiments[0].protocol:
        report.facts["Paper's figures"] = (
            "the colour-LBP (local binary pattern) baseline of Boulkenafet et al. (FG 2017)"
        )
    found = {str(each.protocol): _add_experiment(report, study, each, per_frame) for each in study.experiments}
    report.figures |= {"protocols": found} if len(found) > 1 else next(iter(found.values()))
    report.headline = headline(study, found)
    if len(own := {fold.model_thresholds for fold in study.folds}) == 1 and (limits := own.pop()):
        report.figures["model_thresholds"] = {"live": limits[0], "attack": limits[1]}
        report.facts["Model's thresholds"] = (
            f"live above {short(limits[0])}, attack below {short(limits[1])}, and undecided between them"
        )
    add_attempts(report, [trial for fold in study.folds for trial in fold.test])
    add_errors(report, study)
    _add_unscored(report, study.folds)
    report.scores += score_tables(study, per_frame)
    return report


def _add_experiment(report: Report, study: PadStudy, experiment: Experiment, per_frame: bool) -> Figures:
    protocol = experiment.protocol
    name, about = (f"protocol-{protocol}-", f"Protocol {protocol}: ") if protocol else ("", "")
    levels = {}
    for level in ["file", "frame"] if per_frame else ["file"]:
        summary = levels[level] = figures.summary(experiment.folds, level == "frame")
        if experiment.controls:
            summary["controls"] = figures.summary(experiment.controls, level == "frame")
        if experiment.is_cross:
            report.tables.append(_cross_table(summary, level))
        report.tables += paper_tables(protocol, summary, level) if protocol else [_rates_table(summary, level)]
    found: Figures = levels["file"] | ({"per_frame": levels["frame"]} if per_frame else {})

    decisions = figures.decided(experiment.folds)
    found["intervals"] = figures.intervals(decisions, study.seed)
    found["by"] = {column: figures.breakdown(decisions, column) for column in study.by}
    details = [_ranking_table(found), _intervals_table(found["intervals"])]
    for table in details + [_breakdown_table(*item) for item in found["by"].items()]:
        in_terminal = not (protocol and table in details)
        report.tables.append(Table(name + table.name, about + table.title, table.header, table.rows, in_terminal))
    report.plots += charts(experiment, about)
    report.notes += _cross_notes(found["folds"]) if experiment.is_cross else []
    report.notes += filter(None, map(_tie_note, experiment.folds))
    return found


def _cross_table(summary: Figures, level: str) -> Table:
    columns = {
        "HTER at source threshold": rate("hter"),
        "HTER at test set's own": rate("hter_at_test_threshold"),
        "AUC": rate("auc"),
        f"TPR at {FPR_TARGET:.0%} FPR": rate("tpr_at_fpr", str(FPR_TARGET)),
        "Threshold, source": threshold("threshold"),
        "Threshold, test set's own": threshold("test_threshold"),
        "Live": lambda fold: fold.get("live_total"),
        "Attacks": lambda fold: fold["total"] - fold["live_total"] if "live_total" in fold else None,
    }
    title = f"Each data set left out, per {level}; attacks pooled (%)"
    return Table(f"cross-per-{level}", title, ["Left out", *columns], fold_rows(summary, columns))


def _cross_notes(folds: Sequence[Figures]) -> list[str]:
    one_class = [fold["name"] for fold in folds if math.isnan(fold["auc"])]
    few = sum(fold["total"] - fold["live_total"] < 1 / FPR_TARGET for fold in folds if fold["name"] not in one_class)
    notes = [f"With one class only, these have no HTER or AUC: {', '.join(one_class)}."] * bool(one_class)
    too_few = f"Test sets with under {1 / FPR_TARGET:.0f} attacks: {few}. There, {FPR_TARGET:.0%} FPR allows no error."
    return notes + [too_few] * bool(few)


def _rates_table(summary: Figures, level: str) -> Table:
    columns = {
        "Threshold": threshold("threshold"),
        "Dev EER, attacks pooled": rate("dev_eer"),
        **{f"APCER {kind}": rate("apcer_by_type", kind) for kind in summary["apcer_by_type"]},
        "APCER, worst type": rate("apcer"),
        "BPCER": rate("bpcer"),
        "ACER, worst type": rate("acer"),
        "HTER, attacks pooled": rate("hter"),
        f"{level.title()}s": lambda fold: fold["total"],
        "No score": lambda fold: fold["no_score"],
    }
    return _fold_table(f"rates-per-{level}", f"Error rates per {level} (%)", summary, columns)


def _ranking_table(summary: Figures) -> Table:
    columns: dict[str, Column] = {
        "EER, attacks pooled": rate("eer"),
        "AUC, attacks pooled": rate("auc"),
        **{
            f"BPCER at APCER {target:.0%}, worst type": rate("bpcer_at_apcer", f"{target:g}")
            for target in APCER_TARGETS
        },
        "APNRR": rate("apnrr"),
        "BPNRR": rate("bpnrr"),
    }
    return _fold_table("ranking", "Over all thresholds, and non-response (%)", summary, columns)


def _fold_table(name: str, title: str, summary: Figures, columns: dict[str, Column]) -> Table:
    rows = [[None if fold == SINGLE_FOLD else fold, *cells] for fold, *cells in fold_rows(summary, columns)]
    return Table(name, title, ["Fold", *columns], rows)


def _intervals_table(found: Figures) -> Table:
    def span(interval: Sequence[float] | None) -> Cell:
        return " to ".join(str(percent(end)) for end in interval) if interval and not math.isnan(interval[0]) else None

    named = {"BPCER" if kind == LIVE else f"APCER {kind}": row for kind, row in found["kinds"].items()}
    rows = [
        [
            name,
            *(row.get(count) for count in ("total", "no_score", "errors")),
            percent(row["rate"]),
            *(span(row.get(method)) for method in ("exact", "over_subjects")),
        ]
        for name, row in (named | {"ACER of these": found["acer"]}).items()
    ]
    header = ["Rate", "Files", "No score", "Errors", "%", "Exact", "Bootstrapped over subjects"]
    return Table("intervals", "All test files together, with 95% intervals", header, rows)


def _breakdown_table(column: str, groups: dict[str, Figures]) -> Table:
    rows = [
        [
            value or "(empty)",
            row["live_total"],
            row["total"] - row["live_total"],
            row["no_score"],
            *(percent(row[name]) for name in ("apcer", "bpcer", "acer")),
        ]
        for value, row in groups.items()
    ]
    header = [column, "Live", "Attacks", "No score", "APCER, worst type", "BPCER", "ACER"]
    return Table(f"by-{column}", f"By {column} (%)", header, rows)


def _tie_note(fold: Fold) -> str | None:
    point = figures.working_point(fold)
    if len({trial.is_live for trial in fold.dev if trial.score == point.threshold}) < 2:
        return None
    return f"In {fold.name}, live and attack dev scores tie at the threshold, so the dev EER depends on their order."


def _add_unscored(report: Report, folds: Sequence[Fold]) -> None:
    trials = {(trial.name, trial.kind): trial for fold in folds for trial in (*fold.dev, *fold.test)}.values()
    rows = [
        [trial.name, trial.kind, trial.error or ("No face was found." if trial.lost else "No score.")]
        for trial in trials
        if math.isnan(trial.score)
    ]
    if rows:
        report.notes.append(
            f"{len(rows)} of {len(trials)} dev and test files have no score. They are left out of the error rates, "
            "and counted as non-response."
        )
        report.tables.append(Table("no-score", "Files with no score", ["Name", "Kind", "Cause"], rows, False))
