"""An evaluation of matching as a pack, and its report from a device's results. The desktop enrols the gallery."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from facepad._data.items import Item
from facepad.evaluation.matching.report import matching_report
from facepad.evaluation.matching.scoring import Scorer, probe_inputs
from facepad.evaluation.matching.study import MatchingStudy
from facepad.evaluation.pack import PackWriter, Plan, StepResult
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike

KIND = "matching"
_Steps = list[list[int | None]]
"""For each of the study's trials, the step of each row, and then of each gallery row."""


class MatchingPack:
    def __init__(self, folder: PathLike, scorer: Scorer) -> None:
        self._writer, self._scorer = PackWriter(folder), scorer
        self._writer.use(scorer.model)
        self._galleries: dict[tuple[bytes, ...], str] = {}
        self._recorded: dict[tuple[str, Item], int] = {}
        self._steps: _Steps = []

    def add(self, probes: Sequence[Item], templates: Sequence[bytes]) -> None:
        if (key := tuple(templates)) not in self._galleries:
            self._galleries[key] = f"gallery-{len(self._galleries) + 1}"
            self._writer.add_templates(self._galleries[key], templates)
        gallery = self._galleries[key]
        for item in probes:
            if item not in self._scorer.errors and (gallery, item) not in self._recorded:
                self._recorded[gallery, item] = len(self._writer.results)
                self._writer.run(probe_inputs(self._scorer.model, item), gallery)
        self._steps.append([self._recorded.get((gallery, item)) for item in probes])

    def finish(self, study: MatchingStudy) -> None:
        unscored = [dataclasses.replace(trials, rows=[], gallery_rows=[]) for trials in study.trials]
        self._writer.finish(KIND, Plan(dataclasses.replace(study, trials=unscored), self._steps))


def report_from(written: Any, results: Sequence[StepResult]) -> Report:
    plan = TypeAdapter(Plan[MatchingStudy, _Steps]).validate_python(written)
    for trials, steps in zip(plan.study.trials, plan.steps, strict=True):
        rows = [[] if step is None else list(results[step].similarities) for step in steps]
        trials.rows, trials.gallery_rows = rows[: len(trials.probes)], rows[len(trials.probes) :]
    return matching_report(plan.study)
