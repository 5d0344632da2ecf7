"""What is evaluated: a finished model, or stages that are fitted in each fold."""

import dataclasses
import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from facepad._data.clips import Clip, read_clips
from facepad._data.runner import Runner
from facepad._data.samples import Sample
from facepad._frames.videos import is_video
from facepad._graph.assemble import join
from facepad._graph.stages.loaded import Stages
from facepad._graph.stages.recipe import Choice, Recipe, StageSpec, Thresholds
from facepad._graph.stages.registry import Registry
from facepad._runtime.engine import Engine
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad._training.adapter import ADAPTER, pretrained
from facepad._training.fitting import Trainer
from facepad._training.train import stages_to_fit
from facepad.codes import Reason, Verdict
from facepad.errors import InputError
from facepad.evaluation.pad.attempts import SessionJob, attempt_of
from facepad.evaluation.pad.study import Attempt, Trial
from facepad.evaluation.reports.report import stage_in_words
from facepad.files import PathLike

FOLD = "{fold}"


@dataclass(frozen=True)
class Method:
    """What an evaluation of attack detection measures: a finished model, or stages as `facepad.train` takes them.

    `{fold}` in the model's path or in a feature's option stands for each fold's name, so that each has its own network.

    Args:
        model: A finished model or its path. It cannot be combined with stages.
        recipe: A recipe, its name, or the path of a TOML file.
        detector: Replaces the recipe's detector.
        features: Replace the recipe's features.
        classifier: Replaces the recipe's classifier. By default, named features that have their own score keep it.
        registry: Where stages are looked up. The default has the installed plugins.
        frames: How many frames to take from each video, or None for all.
        seed: Seeds the folds, the fitting and the bootstrap.
    """

    model: Pipeline | PathLike | None = None
    recipe: Recipe | PathLike | None = None
    detector: StageSpec | None = None
    features: Sequence[StageSpec] | None = None
    classifier: StageSpec | None = None
    registry: Registry | None = None
    frames: int | None = 10
    seed: int = 0

    @property
    def names_features(self) -> bool:
        """Whether the features are chosen, and not left to the protocol."""
        return bool(self.recipe or self.features)

    @property
    def is_per_fold(self) -> bool:
        """Whether each fold has a model of its own."""
        return bool(self._patterns)

    def for_fold(self, name: str) -> "Method":
        """Return the method with the fold's `name` in place of `{fold}`."""

        def filled(value: Any) -> Any:
            return os.fspath(value).replace(FOLD, name) if _is_pattern(value) else value

        for file in (Path(filled(pattern)) for pattern in self._patterns):
            if file.suffix and not file.exists():
                raise InputError(
                    f"There is no {file} for the fold {name}. Name each file after its fold in the manifest that "
                    "`facepad crops` writes for the same data, folds and seed."
                )
        if self.model is not None:
            return dataclasses.replace(self, model=filled(self.model))
        features = [
            Choice(choice.name, {option: filled(value) for option, value in choice.options.items()})
            for choice in self._recipe.features
        ]
        return dataclasses.replace(self, features=features)

    def scorer(self, runner: Runner, trains: bool) -> "ModelScorer | Trainer":
        """Return what scores files with the `runner`. Unless the protocol `trains`, only what needs it is fitted."""
        has_stages = any([self.names_features, self.detector, self.classifier])
        if self.model is not None and has_stages:
            raise InputError("Give a finished model or the stages of a new one, not both.")
        if self.model is not None or not (has_stages or trains):
            return ModelScorer(as_pipeline(self.model), runner, self.frames)
        recipe, registry = self._recipe, self.registry or Registry()
        chosen = stages_to_fit(recipe, registry) if recipe.classifier else Stages.create(recipe, registry)
        if not (self.classifier or recipe.classifier) and (trains or pretrained(chosen) != chosen):
            chosen = stages_to_fit(recipe, registry)
        if chosen.classifier:
            return Trainer(chosen, runner, self.frames, self.seed)
        return ModelScorer(Pipeline(join(chosen)), runner, self.frames)

    @cached_property
    def _recipe(self) -> Recipe:
        recipe = (self.registry or Registry()).recipe(self.recipe)
        return recipe.changed(self.detector, self.features, self.classifier, matcher="none")

    @property
    def _patterns(self) -> list[str]:
        features = self._recipe.features if self.names_features else ()
        values = [self.model, *(value for choice in features for value in choice.options.values())]
        return [str(value) for value in values if _is_pattern(value)]


def _is_pattern(value: object) -> bool:
    return isinstance(value, str | Path) and FOLD in str(value)


class ModelScorer:
    """Runs a model file once on each sample."""

    def __init__(self, model: Pipeline, runner: Runner, frames: int | None) -> None:
        self.model, self._runner, self._frames = model, runner, frames
        self._kept: dict[Sample, Clip] = {}

    def clips(self, samples: Sequence[Sample], label: str | None = None) -> Iterator[Clip]:
        wanted = [sample for sample in dict.fromkeys(samples) if sample not in self._kept]
        outputs = ["score", "verdict", "reason"]
        for clip in read_clips(self._runner, self.model.content, outputs, wanted, self._frames, label):
            self._kept[clip.sample] = clip
        return (self._kept[sample] for sample in samples)

    def attempts(self, samples: Sequence[Sample]) -> dict[Sample, Attempt]:
        """A file that cannot be read is undecided, as it would be in an app."""
        videos = [sample for sample in samples if is_video(sample.path)]
        reasons = self.model.manifest.codes["reasons"]
        attempts = {
            clip.sample: _on_still(clip, reasons) for clip in self.clips(samples) if not is_video(clip.sample.path)
        }
        results = self._runner.run(
            Engine, self.model.content, [SessionJob(video.path.absolute()) for video in videos], "Sessions"
        )
        for video, result in zip(videos, results, strict=True):
            if isinstance(result, InputError):
                attempts[video] = Attempt(Verdict.UNDECIDED, Reason.BAD_FRAME.value, 0)
            else:
                verdict, reason = result["codes"].tolist()
                attempts[video] = attempt_of(reasons, verdict, reason, float(result["elapsed_ms"][-1]))
        return attempts


Export = Callable[[float], Pipeline]
"""Gives a fold's model file, for its threshold."""


def exporter(stages: Stages) -> Export:
    method = "The equal-error point of an evaluation's dev set."
    return lambda threshold: Pipeline(join(stages, Thresholds(threshold, threshold, method)))


def facts_of(scorer: ModelScorer | Trainer, method: Method) -> dict[str, str]:
    if isinstance(scorer, ModelScorer):
        stages, hashes = scorer.model.manifest.stages, {"Model SHA-256": scorer.model.sha256}
    else:
        stages = [loaded.record() for loaded in scorer.stages.all()]
        hashes = {"Feature graph SHA-256": hashlib.sha256(scorer.probe).hexdigest(), "Seed": str(method.seed)}
    if method.is_per_fold:
        # The scorer is the last fold's.
        hashes = {"For each fold": ", ".join(method._patterns), "Seed": str(method.seed)}
        stages = [stage | {"options": _without_paths(stage["options"], method)} for stage in stages]
    names = [stage_in_words(stage) for stage in stages if stage["kind"] != "matcher"]
    facts = {"Score": _score_in_words(scorer, stages), "Stages": ", ".join(names)}
    return facts | hashes | {"Frames a video": str(method.frames or "all")}


def _without_paths(options: dict[str, Any], method: Method) -> dict[str, Any]:
    features = method._recipe.features if method.names_features else ()
    varying = {option for choice in features for option, value in choice.options.items() if _is_pattern(value)}
    return {option: value for option, value in options.items() if option not in varying}


def _score_in_words(scorer: ModelScorer | Trainer, stages: Sequence[dict[str, Any]]) -> str:
    features = " and ".join(stage["name"] for stage in stages if stage["kind"] == "feature")
    classifier = next((stage["name"] for stage in stages if stage["kind"] == "classifier"), None)
    if isinstance(scorer, ModelScorer):
        return f"the own score of {'the finished model' if classifier else features}; nothing was fitted"
    if classifier == ADAPTER:
        return f"the starting model's score, with a correction ({ADAPTER}) fitted on the training files"
    return f"{classifier}, fitted on the training files on top of {features}"


def trial_of(clip: Clip, attempt: Attempt | None = None) -> Trial:
    sample, scores = clip.sample, clip.outputs["score"].tolist() if clip.outputs else ()
    found = tuple(clip.frames.tolist()), tuple(scores), clip.no_face + clip.damaged
    return Trial(sample.name, sample.kind, sample.subject, dict(sample.columns), *found, clip.error, attempt)


def _on_still(clip: Clip, reasons: Sequence[str]) -> Attempt:
    if clip.outputs:
        return attempt_of(reasons, clip.outputs["verdict"].item(), clip.outputs["reason"].item())
    return Attempt(Verdict.UNDECIDED, (Reason.BAD_FRAME if clip.error else Reason.NO_FACE).value)
