"""The report on attack detection."""

import math
from collections.abc import Sequence

from facepad._data.labels import LIVE
from facepad.evaluation import metrics
from facepad.evaluation.pad import figures
from facepad.evaluation.pad.attempts import add_attempts
from facepad.evaluation.pad.figures import APCER_TARGETS, Figures
from facepad.evaluation.pad.oulu_npu_tables import paper_tables
from facepad.evaluation.pad.rate_tables import Column, fold_rows, rate
from facepad.evaluation.pad.score_files import score_tables
from facepad.evaluation.pad.study import Experiment, Fold, PadStudy
from facepad.evaluation.reports.plots import Plot, histogram
from facepad.evaluation.reports.report import Cell, Report, Table, percent


def pad_report(study: PadStudy) -> Report:
    report = study.empty_report()
    per_frame = any(len(trial.frame_scores) > 1 for fold in study.folds for trial in fold.test)
    if study.experiments[0].protocol:
        report.facts["Paper's figures"] = "the colour-LBP baseline of Boulkenafet et al. (FG 2017)"
    found = {str(each.protocol): _add_experiment(report, study, each, per_frame) for each in study.experiments}
    report.figures |= {"protocols": found} if len(found) > 1 else next(iter(found.values()))
    add_attempts(report, [trial for fold in study.folds for trial in fold.test])
    _add_unscored(report, study.folds)
    report.scores += [table for fold in study.folds for table in score_tables(fold, per_frame)]
    return report


def _add_experiment(report: Report, study: PadStudy, experiment: Experiment, per_frame: bool) -> Figures:
    protocol = experiment.protocol
    name, about = (f"protocol-{protocol}-", f"Protocol {protocol}: ") if protocol else ("", "")
    levels = {}
    for level in ["file", "frame"] if per_frame else ["file"]:
        summary = levels[level] = figures.summary(experiment.folds, level == "frame")
        if experiment.controls:
            summary["controls"] = figures.summary(experiment.controls, level == "frame")
        report.tables += paper_tables(protocol, summary, level) if protocol else [_rates_table(summary, level)]
    found = levels["file"] | ({"per_frame": levels["frame"]} if per_frame else {})

    decisions = figures.decided(experiment.folds)
    found["intervals"] = figures.intervals(decisions, study.seed)
    found["by"] = {column: figures.breakdown(decisions, column) for column in study.by}
    details = [_ranking_table(found), _intervals_table(found["intervals"])]
    for table in details + [_breakdown_table(*item) for item in found["by"].items()]:
        in_terminal = not (protocol and table in details)
        report.tables.append(Table(name + table.name, about + table.title, table.header, table.rows, in_terminal))
    report.plots += _plots(experiment.folds, about)
    report.notes += filter(None, map(_tie_note, experiment.folds))
    return found


def _rates_table(summary: Figures, level: str) -> Table:
    columns = {
        "Threshold": lambda fold: float(f"{fold['threshold']:.6g}") if "threshold" in fold else None,
        "Dev EER": rate("dev_eer"),
        **{f"APCER {kind}": rate("apcer_by_type", kind) for kind in summary["apcer_by_type"]},
        "APCER worst": rate("apcer"),
        "BPCER": rate("bpcer"),
        "ACER": rate("acer"),
        "HTER": rate("hter"),
        f"{level.title()}s": lambda fold: fold["total"],
        "No score": lambda fold: fold["no_score"],
    }
    return Table(f"rates-per-{level}", f"Error rates per {level} (%)", ["Fold", *columns], fold_rows(summary, columns))


def _ranking_table(summary: Figures) -> Table:
    columns: dict[str, Column] = {
        "EER": rate("eer"),
        "AUC": rate("auc"),
        **{f"BPCER at APCER {target:.0%}": rate("bpcer_at_apcer", f"{target:g}") for target in APCER_TARGETS},
        "APNRR": rate("apnrr"),
        "BPNRR": rate("bpnrr"),
    }
    return Table(
        "ranking", "Over all thresholds, and non-response (%)", ["Fold", *columns], fold_rows(summary, columns)
    )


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
    header = [column, "Live", "Attacks", "No score", "APCER worst", "BPCER", "ACER"]
    return Table(f"by-{column}", f"By {column} (%)", header, rows)


def _plots(folds: Sequence[Fold], about: str) -> list[Plot]:
    """A curve for each fold or, when there is one, for each type of attack."""
    scores = {fold.name: figures.scores_by_kind(fold.test) for fold in folds}
    pairs = {name: (live, figures.pooled(attacks)) for name, (live, attacks) in scores.items()}
    live, attacks = figures.scores_by_kind(trial for fold in folds for trial in fold.test)
    if len(folds) == 1:
        pairs = {kind: (live, of_kind) for kind, of_kind in attacks.items()}
    curves = {name: metrics.curve(*pair) for name, pair in pairs.items()}
    det = {name: (100 * c.false_accepts, 100 * c.false_rejects) for name, c in curves.items()}
    return [
        Plot(f"{about}DET", "APCER %", "BPCER %", det, "det"),
        Plot(f"{about}ROC", "APCER %", "Live accepted %", {name: (x, 100 - y) for name, (x, y) in det.items()}),
        histogram(f"{about}Test scores", "Score", {LIVE: live} | attacks),
    ]


def _tie_note(fold: Fold) -> str | None:
    threshold = figures.working_point(fold).threshold
    if len({trial.is_live for trial in fold.dev if trial.score == threshold}) < 2:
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
