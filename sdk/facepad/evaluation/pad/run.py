"""Runs a protocol's folds: reads each file once, fits and scores each fold, and makes what else was asked for."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from facepad._data.clips import Clip
from facepad._data.runner import Runner
from facepad._data.samples import Sample
from facepad._graph.assemble import require_exportable
from facepad._training.fitting import Trainer
from facepad.errors import InputError
from facepad.evaluation.pad.errors import add_pictures
from facepad.evaluation.pad.figures import working_point
from facepad.evaluation.pad.method import Export, Method, ModelScorer, exporter, facts_of, trial_of
from facepad.evaluation.pad.pack import PadPack
from facepad.evaluation.pad.report import pad_report
from facepad.evaluation.pad.splits import Split, shared_numbers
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


class Run:
    def __init__(self, method: Method, runner: Runner, extras: Extras, trains: bool) -> None:
        """Unless the protocol `trains`, only stages that need it are fitted."""
        self._method, self._runner, self._extras, self._must_fit = method, runner, extras, trains
        if not method.is_per_fold:
            self._use(method)
        self._pack = PadPack(extras.pack, method.frames) if extras.pack else None
        self._attempts: dict[Sample, Attempt] = {}
        self._tested: dict[str, Sample] = {}
        self._unreadable: set[Sample] = set()
        self._damaged: set[Sample] = set()
        self._notes: list[str] = []

    @property
    def trains(self) -> bool:
        """Whether the folds have training sets: for the stages, or for each fold's network."""
        return self._method.is_per_fold or isinstance(self._scorer, Trainer)

    def folds(self, splits: Sequence[Split], attempts: bool = False) -> list[Fold]:
        """With `attempts`, a finished model's verdicts on the test files are wanted too."""
        if self._method.is_per_fold:
            splits = [split.with_dev_set(self._method.seed) for split in splits]
        elif not self.trains:
            splits = [split.untrained() for split in splits]
        for split in splits:
            split.require_disjoint()
        self._notes += shared_numbers(splits)
        if not self._method.is_per_fold:
            return self._with_one_scorer(splits, attempts)
        folds = []
        for split, method in [(split, self._method.for_fold(split.name)) for split in splits]:
            self._use(method)
            folds += self._with_one_scorer([split], attempts)
        return folds

    def report(self, study: PadStudy) -> Report:
        facts = study.facts | facts_of(self._scorer, self._method)
        notes = self._notes + [f"{len(self._unreadable)} files could not be read."] * bool(self._unreadable)
        study = dataclasses.replace(study, facts=facts, notes=study.notes + notes, seed=self._method.seed)
        report = pad_report(study)
        report.unreadable = len(self._unreadable)
        if self._extras.pictures:
            add_pictures(report, study, self._tested)
        if self._pack:
            self._pack.finish(study)
        return report

    def _use(self, method: Method) -> None:
        self._scorer = method.scorer(self._runner, self._must_fit)
        if isinstance(self._scorer, Trainer) and (self._extras.pack or self._extras.models):
            require_exportable(self._scorer.stages)

    def _with_one_scorer(self, splits: Sequence[Split], attempts: bool) -> list[Fold]:
        fits = isinstance(self._scorer, Trainer)
        self._read([s for split in splits for part in (split.train * fits, split.dev, split.test) for s in part])
        if attempts and isinstance(self._scorer, ModelScorer):
            self._attempts = self._scorer.attempts([sample for split in splits for sample in split.test])
        folds = []
        with self._runner.bar("Packing" if self._pack else "Fitting" if fits else None, len(splits)) as advance:
            for split in splits:
                folds.append(self._fold(split))
                advance()
        return folds

    def _read(self, samples: Sequence[Sample]) -> None:
        for clip in self._scorer.clips(list(dict.fromkeys(samples)), "Reading"):
            named = self._unreadable if clip.error else self._damaged
            if (clip.error or clip.damaged) and clip.sample not in named:
                named.add(clip.sample)
                if len(named) <= _NAMED_PROBLEMS:
                    damage = f"{clip.damaged} sampled frames of {clip.sample.path} do not decode."
                    self._runner.notify(clip.error or damage)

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
        def fold(dev: Iterable[Clip], test: Iterable[Clip], *rest: Any) -> Fold:
            trials = [trial_of(clip, self._attempts.get(clip.sample)) for clip in test]
            return Fold(split.name, list(map(trial_of, dev)), trials, *rest)

        scorer = self._scorer
        if isinstance(scorer, ModelScorer):
            model, clips = scorer.model, (scorer.clips(split.dev), scorer.clips(split.test))
            own = model.manifest.thresholds["live"], model.manifest.thresholds["attack"]
            sha256, shown = model.sha256 if self._method.is_per_fold else None, self._attempts or not split.dev
            return fold(*clips, None if split.dev else own[0], sha256, own if shown else None), lambda _: model
        fitted = scorer.fit(split.train)
        dev, test = (fitted.scored(scorer.clips(part)) for part in (split.dev, split.test))
        if not (dev := dev or scorer.cross_validated(split.train)[0]):
            raise InputError("The training files are too few to set a threshold on; add some, or give a dev set.")
        return fold(dev, test), exporter(fitted.stages)
