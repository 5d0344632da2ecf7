"""Runs a protocol's folds: reads each file once, fits and scores each fold, and makes what else was asked for."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from facepad._data.runner import Runner
from facepad._data.samples import Sample
from facepad._graph.assemble import require_exportable
from facepad._training.fitting import Trainer
from facepad.errors import InputError
from facepad.evaluation.pad.figures import working_point
from facepad.evaluation.pad.method import Export, Method, ModelScorer, exporter, facts_of, trial_of
from facepad.evaluation.pad.pack import PadPack
from facepad.evaluation.pad.pictures import worst_errors
from facepad.evaluation.pad.report import pad_report
from facepad.evaluation.pad.study import Attempt, Fold, PadStudy
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike

_NAMED_PROBLEMS = 20


@dataclass(frozen=True, kw_only=True)
class Extras:
    """Optional outputs of an evaluation of attack detection.

    Args:
        pack: A folder for a pack, which holds the frames and models for a device to run.
        models: A folder for each fold's model file.
        pictures: Show the faces of the worst errors in the HTML report.
    """

    pack: PathLike | None = None
    models: PathLike | None = None
    pictures: bool = False


@dataclass(frozen=True)
class Split:
    name: str
    train: list[Sample]
    dev: list[Sample]
    """When it is empty, the threshold is a finished model's own, or is cross-validated on `train`."""
    test: list[Sample]

    def require_disjoint(self) -> None:
        seen: dict[tuple[str, str], str] = {}
        for part, samples in {"training": self.train, "dev": self.dev, "test": self.test}.items():
            for sample in samples:
                for what, name in (("file", str(sample.path.absolute())), ("subject", sample.subject)):
                    if name and seen.setdefault((what, name), part) != part:
                        where = "" if self.name == "all" else f" of {self.name}"
                        raise InputError(
                            f"The {what} {name!r} is in both the {seen[what, name]} and the {part} set{where}, which "
                            "would flatter the result; keep each person in one set, under a name of their own."
                        )


class Run:
    def __init__(self, method: Method, runner: Runner, extras: Extras, trains: bool) -> None:
        self._method, self._runner, self._extras = method, runner, extras
        self._scorer = method.scorer(runner, trains)
        if isinstance(self._scorer, Trainer) and (extras.pack or extras.models):
            require_exportable(self._scorer.stages)
        self._pack = PadPack(extras.pack, method.frames) if extras.pack else None
        self._attempts: dict[Sample, Attempt] = {}
        self._tested: dict[str, Sample] = {}
        self._unreadable = 0

    @property
    def trains(self) -> bool:
        return isinstance(self._scorer, Trainer)

    def read(self, splits: Sequence[Split], attempts: bool = False) -> None:
        """With `attempts`, a finished model's verdicts on the test files are wanted too."""
        for split in splits:
            split.require_disjoint()
        parts = [part for split in splits for part in (split.train if self.trains else [], split.dev, split.test)]
        damaged = 0
        for clip in self._scorer.clips(list(dict.fromkeys(sample for part in parts for sample in part)), "Reading"):
            self._unreadable += bool(clip.error)
            damaged += bool(clip.damaged)
            if clip.error and self._unreadable <= _NAMED_PROBLEMS:
                self._runner.notify(clip.error)
            elif clip.damaged and damaged <= _NAMED_PROBLEMS:
                self._runner.notify(f"{clip.damaged} sampled frames of {clip.sample.path} do not decode.")
        if attempts and isinstance(self._scorer, ModelScorer):
            self._attempts = self._scorer.attempts([sample for split in splits for sample in split.test])

    def folds(self, splits: Sequence[Split]) -> list[Fold]:
        label = "Packing" if self._pack else "Fitting" if self.trains else None
        folds = []
        with self._runner.bar(label, len(splits)) as advance:
            for split in splits:
                folds.append(self._fold(split))
                advance()
        return folds

    def report(self, study: PadStudy) -> Report:
        facts = facts_of(self._scorer, self._method) | study.facts
        notes = [f"{self._unreadable} files could not be read."] * bool(self._unreadable)
        study = dataclasses.replace(study, facts=facts, notes=study.notes + notes, seed=self._method.seed)
        report = pad_report(study)
        report.unreadable = self._unreadable
        if self._extras.pictures:
            report.pictures = worst_errors(study, self._tested)
        if self._pack:
            self._pack.finish(study)
        return report

    def _fold(self, split: Split) -> Fold:
        fold, export = self._scored(split)
        self._tested |= {sample.name: sample for sample in split.test}
        if self._pack or self._extras.models:
            model = export(working_point(fold).threshold)
            fold = dataclasses.replace(fold, model_sha256=model.sha256)
            if self._extras.models:
                model.save(Path(self._extras.models) / f"{split.name}.onnx")
            if self._pack:
                self._pack.add(fold, model, split.dev, split.test)
        return fold

    def _scored(self, split: Split) -> tuple[Fold, Export]:
        scorer, threshold = self._scorer, None
        if isinstance(scorer, ModelScorer):
            dev, test = list(scorer.clips(split.dev)), list(scorer.clips(split.test))
            threshold = None if dev else scorer.model.manifest.thresholds["live"]
            export: Export = lambda _: scorer.model  # noqa: E731
        else:
            fitted = scorer.fit(split.train)
            dev, test = (fitted.scored(scorer.clips(part)) for part in (split.dev, split.test))
            dev = dev or scorer.cross_validated(split.train)[0]
            if not dev:
                raise InputError("The training files are too few to set a threshold on; add some, or give a dev set.")
            export = exporter(fitted.stages)
        trials = [trial_of(clip, self._attempts.get(clip.sample)) for clip in test]
        return Fold(split.name, list(map(trial_of, dev)), trials, threshold), export
