"""An evaluation of attack detection as a pack, and its report from a device's results."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from facepad._data.clips import frames_job
from facepad._data.samples import Sample
from facepad._runtime.inputs import frame_inputs
from facepad._runtime.pipeline import Pipeline
from facepad.errors import InputError
from facepad.evaluation.pack import PackWriter, Plan, StepResult
from facepad.evaluation.pad.attempts import SessionJob, attempt_of
from facepad.evaluation.pad.report import pad_report
from facepad.evaluation.pad.study import Fold, PadStudy, Trial
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike

KIND = "pad"


@dataclass(frozen=True)
class _Steps:
    """The pack's steps for one trial."""

    of_frame: dict[int, int] = field(default_factory=dict)
    session: dict[int, float] = field(default_factory=dict)
    """The time since the session began, by step."""


_FoldSteps = dict[str, tuple[list[_Steps], list[_Steps]]]
"""By fold, for its dev and test trials. A dev set that was cross-validated has none, and keeps its scores."""


class PadPack:
    def __init__(self, folder: PathLike, frames: int | None) -> None:
        self._writer, self._frames = PackWriter(folder), frames
        self._steps: _FoldSteps = {}
        self._recorded: dict[tuple[str, Sample, bool], _Steps] = {}

    def add(self, fold: Fold, model: Pipeline, dev: Sequence[Sample], test: Sequence[Sample]) -> None:
        self._writer.use(model)

        def record(sample: Sample, trial: Trial) -> _Steps:
            has_session = bool(trial.attempt and trial.attempt.elapsed_ms is not None)
            if (key := (model.sha256, sample, has_session)) not in self._recorded:
                self._recorded[key] = _Steps() if trial.error else self._record(sample, has_session)
            return self._recorded[key]

        self._steps[fold.name] = list(map(record, dev, fold.dev)), list(map(record, test, fold.test))

    def finish(self, study: PadStudy) -> None:
        self._writer.finish(KIND, Plan(study, self._steps))

    def _record(self, sample: Sample, has_session: bool) -> _Steps:
        steps, results = _Steps(), self._writer.results
        for number, frame, eyes in frames_job(sample, self._frames).frames():
            if frame:
                steps.of_frame[number] = len(results)
                self._writer.run(frame_inputs(frame, eyes))
        if has_session:
            with suppress(InputError):  # the study has it as undecided already
                first, ran = len(results), SessionJob(sample.path).run(self._writer)
                steps.session.update(enumerate(ran["elapsed_ms"].tolist(), first))
        return steps


def report_from(written: Any, results: Sequence[StepResult]) -> Report:
    plan = TypeAdapter(Plan[PadStudy, _FoldSteps]).validate_python(written)
    for fold in plan.study.folds:
        for trials, steps in zip((fold.dev, fold.test), plan.steps[fold.name], strict=True):
            trials[: len(steps)] = [
                _rescored(*pair, results, plan.reasons) for pair in zip(trials, steps, strict=False)
            ]
    return pad_report(plan.study)


def _rescored(trial: Trial, steps: _Steps, results: Sequence[StepResult], reasons: Sequence[str]) -> Trial:
    scores = {frame: results[step].score for frame, step in sorted(steps.of_frame.items()) if results[step].face_found}
    attempt = trial.attempt
    if steps.session:
        last = results[next((step for step in steps.session if results[step].final), max(steps.session))]
        attempt = attempt_of(reasons, last.verdict, last.reason, steps.session[last.step])
    elif attempt and attempt.elapsed_ms is None and steps.of_frame:
        attempt = attempt_of(reasons, results[steps.of_frame[0]].verdict, results[steps.of_frame[0]].reason)
    lost = len(trial.scores) + trial.lost - len(scores)
    return dataclasses.replace(trial, frames=tuple(scores), scores=tuple(scores.values()), lost=lost, attempt=attempt)
