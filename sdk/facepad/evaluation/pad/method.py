"""What is evaluated: a finished model, or stages that are fitted in each fold."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from facepad._data.clips import Clip, read_clips
from facepad._data.runner import Runner
from facepad._data.samples import Sample
from facepad._frames.videos import is_video
from facepad._graph.assemble import join
from facepad._graph.stages.loaded import Stages
from facepad._graph.stages.recipe import Recipe, StageSpec, Thresholds
from facepad._graph.stages.registry import Registry
from facepad._runtime.engine import Engine
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad._training.adapter import pretrained
from facepad._training.fitting import Trainer
from facepad._training.train import stages_to_fit
from facepad.codes import Reason, Verdict
from facepad.errors import InputError
from facepad.evaluation.pad.attempts import SessionJob, attempt_of
from facepad.evaluation.pad.study import Attempt, Trial
from facepad.evaluation.reports.report import stage_in_words
from facepad.files import PathLike


@dataclass(frozen=True)
class Method:
    """What an evaluation of attack detection measures: a finished model, or stages as `facepad.train` takes them.

    Args:
        model: A finished model or its path. It cannot be combined with stages.
        recipe: A recipe, its name, or the path of a TOML file.
        detector: Replaces the recipe's detector.
        features: Replace the recipe's features.
        classifier: Replaces the recipe's classifier. "none" keeps the features' own score.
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

    def scorer(self, runner: Runner, trains: bool) -> "ModelScorer | Trainer":
        """Return what scores files with the `runner`. Unless the protocol `trains`, only what needs it is fitted."""
        has_stages = any([self.recipe, self.detector, self.features, self.classifier])
        if self.model is not None and has_stages:
            raise InputError("Give a finished model or the stages of a new one, not both.")
        if self.model is not None or not (has_stages or trains):
            model = as_pipeline(self.model)
            return ModelScorer(model, runner, self.frames)
        registry = self.registry or Registry()
        recipe = registry.recipe(self.recipe).changed(self.detector, self.features, self.classifier, matcher="none")
        chosen = Stages.create(recipe, registry)
        if not self.classifier and (trains or pretrained(chosen) != chosen):
            chosen = stages_to_fit(recipe, registry)
        if chosen.classifier:
            return Trainer(chosen, runner, self.frames, self.seed)
        return ModelScorer(Pipeline(join(chosen)), runner, self.frames)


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
    names = [stage_in_words(stage) for stage in stages if stage["kind"] != "matcher"]
    return {"Stages": ", ".join(names)} | hashes | {"Frames a video": str(method.frames or "all")}


def trial_of(clip: Clip, attempt: Attempt | None = None) -> Trial:
    sample, scores = clip.sample, clip.outputs["score"].tolist() if clip.outputs else ()
    found = tuple(clip.frames.tolist()), tuple(scores), clip.no_face + clip.damaged
    return Trial(sample.name, sample.kind, sample.subject, dict(sample.columns), *found, clip.error, attempt)


def _on_still(clip: Clip, reasons: Sequence[str]) -> Attempt:
    if clip.outputs:
        return attempt_of(reasons, clip.outputs["verdict"].item(), clip.outputs["reason"].item())
    return Attempt(Verdict.UNDECIDED, (Reason.BAD_FRAME if clip.error else Reason.NO_FACE).value)
