"""The captures that went wrong: their names, and on request their pictures."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PIL import Image

from facepad._data.samples import Sample
from facepad._frames.sampling import sample_rgb
from facepad.codes import Verdict
from facepad.evaluation.pad.figures import working_point
from facepad.evaluation.pad.study import Fold, PadStudy, Trial
from facepad.evaluation.reports.report import Cell, Report, Table, short

ERRORS_TABLE = "errors"
_MAX_PICTURES, _SIDE = 24, 256


class Error(NamedTuple):
    trial: Trial
    fold: str
    threshold: float

    @property
    def is_accepted(self) -> bool:
        return self.trial.score > self.threshold

    @property
    def outcome(self) -> str:
        return "accepted" if self.is_accepted else "rejected"

    @property
    def verdict(self) -> str | None:
        if not (attempt := self.trial.attempt):
            return None
        return f"{attempt.verdict}" + f" ({attempt.reason})" * (attempt.verdict is Verdict.UNDECIDED)


def errors_in(study: PadStudy) -> list[Error]:
    """Test captures on the wrong side of their threshold, the furthest first; then those that only an app fails on."""
    folds = [fold for experiment in study.experiments for fold in experiment.folds]
    errors = [error for fold in folds for error in _candidates(fold) if _went_wrong(error)]
    return sorted(errors, key=lambda error: -math.inf if math.isnan(margin := _margin(error)) else margin, reverse=True)


def add_errors(report: Report, study: PadStudy) -> None:
    errors = errors_in(study)
    report.figures["errors"] = [
        {"name": e.trial.name, "kind": e.trial.kind, "score": e.trial.score, "fold": e.fold}
        | {"accepted": e.is_accepted, "verdict": e.trial.attempt and e.trial.attempt.verdict}
        for e in errors
    ]
    several = len(study.folds) > 1
    rows: list[list[Cell]] = []
    for error in errors:
        place = (error.fold, short(error.threshold)) if several else (None, None)
        rows.append(
            [error.trial.name, error.trial.kind, short(error.trial.score), error.outcome, error.verdict, *place]
        )
    header = ["Name", "Kind", "Score", "At the threshold", "An app's verdict", "Fold", "Threshold"]
    title = f"Captures that went wrong: {len(rows):,}, the worst first"
    report.tables.append(Table(ERRORS_TABLE, title, header, rows, is_list=True))


def add_pictures(report: Report, study: PadStudy, samples: Mapping[str, Sample]) -> None:
    worst: dict[str, Error] = {}
    for error in errors_in(study):
        worst.setdefault(error.trial.name, error)
    shown = list(worst.values())[:_MAX_PICTURES]
    report.pictures = [(_caption(error), _thumbnail(samples[error.trial.name])) for error in shown]
    left_out = f"Another {len(worst) - len(shown):,} are left out" if len(worst) > len(shown) else "None is left out"
    report.about_pictures = (
        f"These are errors, not typical captures: the worst {len(shown)}. {left_out}."
        if shown
        else "No capture went wrong, so there are none."
    )


def _candidates(fold: Fold) -> Sequence[Error]:
    threshold = working_point(fold).threshold
    return [Error(trial, fold.name, threshold) for trial in fold.test]


def _went_wrong(error: Error) -> bool:
    """A capture with no score is listed elsewhere, unless an app would accept an attack in it."""
    trial = error.trial
    fools_app = trial.attempt is not None and (trial.attempt.verdict is Verdict.LIVE) != trial.is_live
    if math.isnan(trial.score):
        return fools_app and not trial.is_live
    return fools_app or error.is_accepted != trial.is_live


def _margin(error: Error) -> float:
    return (error.threshold - error.trial.score) * (1 if error.trial.is_live else -1)


def _caption(error: Error) -> str:
    told = f"; an app is told {error.verdict}" if error.verdict else ""
    return f"{error.trial.name}: {error.trial.kind}, {error.outcome} with {error.trial.score:.3f}{told}"


def _thumbnail(sample: Sample) -> bytes:
    picture, content = Image.fromarray(next(sample_rgb(sample.path, 3))[1]), io.BytesIO()
    picture.thumbnail((_SIDE, _SIDE))
    picture.save(content, "JPEG")
    return content.getvalue()
