"""From labelled captures to a model file."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from facepad._data.clips import Clip, read_clips
from facepad._data.runner import Runner
from facepad._data.samples import Data, read_samples, require_both_classes
from facepad._graph.assemble import join, require_exportable
from facepad._graph.stages.loaded import Stages
from facepad._graph.stages.recipe import Recipe, StageSpec, Thresholds
from facepad._graph.stages.registry import Registry
from facepad._runtime.pipeline import Pipeline
from facepad._training.adapter import ADAPTER, Adapter, pretrained, with_adapter
from facepad._training.comparison import compare, refuse_unless
from facepad._training.fitting import Trainer
from facepad._training.thresholds import require_rates, set_thresholds, shortfalls, tightened
from facepad.errors import FacepadError, PluginError
from facepad.files import PathLike

DEFAULT_CLASSIFIER = "softmax"
_UNCALIBRATED = Thresholds(0.9, 0.5, "Not calibrated, as there were too few files to hold any out.")
_UNTESTED = "too few files could be held out and scored to compare it with the starting model"
_NO_SUBJECTS = (
    "The subjects are too few or not named, so files were held out instead, and the results may not hold for other "
    "people; name them with a folder each (live/NAME/...) or a subject column."
)


def train(
    data: Data,
    *,
    recipe: Recipe | PathLike | None = None,
    detector: StageSpec | None = None,
    features: Sequence[StageSpec] | None = None,
    classifier: StageSpec | None = None,
    matcher: StageSpec | None = None,
    gates: Sequence[StageSpec] | None = None,
    steps: Sequence[StageSpec] | None = None,
    simulate_attacks: bool = False,
    frames: int | None = 30,
    apcer: float = 0.03,
    bpcer: float = 0.03,
    seed: int = 0,
    force: bool = False,
    registry: Registry | None = None,
    runner: Runner | None = None,
) -> Pipeline:
    """Fit a model on your own captures, and check it against the starting model on held-out subjects.

    By default the built-in model's score gets a small learnt correction, so that little data changes little. The
    starting model is the one that the features make with no training. If they make none, the new model is compared
    with the built-in model `small`, and a worse result is only a warning.

    Args:
        data: Class folders, a manifest, a data set as NAME:FOLDER, or a list of those, with pictures or videos.
        recipe: A recipe's name, such as `default` or `small`, a TOML file, or a `Recipe`.
        detector: Replaces the recipe's detector.
        features: Replace the recipe's features.
        classifier: Replaces the recipe's classifier. If neither names one, features with their own score are adapted,
            and others get softmax.
        matcher: Replaces the recipe's matcher. "none" leaves it out.
        gates: Quality gates to run after the built-in ones. Training itself applies no gate.
        steps: Session steps to run after the built-in ones.
        simulate_attacks: Add simulated prints and replays of the live captures.
        frames: How many frames to take from each video, or None for all.
        apcer: The share of each type of attack that may come out live.
        bpcer: The share of live frames that may come out attack.
        seed: Seeds every random choice.
        force: Return the model even if it is worse than the starting one, or cannot be compared with it.
        registry: Where stages are looked up. The default has the installed plugins.
        runner: Sets the cache, the threads or the cluster.

    Returns:
        The model, which `Pipeline.save` writes. `manifest.training["comparison"]` has the held-out rates.

    Raises:
        InputError: The data lacks a class, or the model is refused.
    """
    require_rates(apcer, bpcer)
    runner, registry = runner or Runner(), registry or Registry()
    chosen = registry.recipe(recipe).changed(detector, features, classifier, matcher, gates, steps)
    stages = (
        Stages.create(chosen, registry) if classifier and not chosen.classifier else stages_to_fit(chosen, registry)
    )
    require_exportable(stages)

    samples = read_samples(data, runner.notify)
    if simulate_attacks:
        from facepad._data.simulated import simulated_samples

        samples += simulated_samples(samples, seed)
    require_both_classes(samples, "the data", "training needs both, or live captures and --simulate-attacks")
    trainer = Trainer(stages, runner, frames, seed)
    record: dict[str, Any] = count_files(trainer.clips(samples, "Reading"), runner)
    fitted = trainer.fit(samples)

    held_out, unit = trainer.cross_validated(samples)
    source = f"{unit} held out by cross-validation" + ", with simulated attacks" * simulate_attacks
    set_on = functools.partial(_thresholds, stages, apcer=apcer, bpcer=bpcer, source=source)
    for sentence in [_NO_SUBJECTS] * (unit == "files" and bool(held_out)) + shortfalls(held_out, apcer, None):
        runner.notify(sentence)
    comparison = None
    if start := pretrained(stages):
        before = trainer.untrained(start).scored(trainer.clips(samples))
        comparison = compare(before, start.own_thresholds(), held_out, set_on, seed)
    elif built_in := _built_in_model(runner):
        before = list(read_clips(runner, built_in.content, ["score"], samples, frames, "Scoring the built-in model"))
        comparison = compare(before, Thresholds(**built_in.manifest.thresholds), held_out, set_on, seed)
    objections = comparison.regressions(apcer, bpcer) if comparison else [_UNTESTED]
    # Features with no score of their own have no earlier model to keep, so their author is only warned.
    refuse_unless(force or not start, objections, comparison, runner.notify)

    record |= {"frames_per_video": frames or "all", "seed": seed, "comparison": comparison and asdict(comparison)}
    return Pipeline(join(fitted.stages, set_on(held_out), record))


def stages_to_fit(recipe: Recipe, registry: Registry) -> Stages:
    """With no classifier named, it is the adapter if some features have their own score, and otherwise softmax."""
    if recipe.classifier and recipe.classifier.name != ADAPTER:
        return Stages.create(recipe, registry)
    stages = Stages.create(recipe.changed(classifier="none"), registry)
    if recipe.classifier and (recipe.classifier.options or not pretrained(stages)):
        raise PluginError(f"The classifier {ADAPTER!r} takes no options, and needs a feature with its own score.")
    if start := pretrained(stages):
        return with_adapter(stages, start)
    return Stages.create(recipe.changed(classifier=DEFAULT_CLASSIFIER), registry)


def count_files(clips: Iterable[Clip], runner: Runner) -> dict[str, int]:
    """Counts for the manifest, which names no file or person. The user is told of each file that gave nothing."""
    counts = dict.fromkeys(["live_files", "attack_files", "simulated_files", "frames", "no_face", "unreadable"], 0)
    for clip in clips:
        counts["frames"] += len(clip.frames)
        if clip.sample.simulation_seed is not None:
            counts["simulated_files"] += bool(len(clip.frames))
        elif len(clip.frames):
            counts["live_files" if clip.sample.is_live else "attack_files"] += 1
        else:
            counts["unreadable" if clip.error else "no_face"] += 1
            runner.notify(clip.error or f"No face was found in {clip.sample.path}, so it is left out.")
    return counts


def _built_in_model(runner: Runner) -> Pipeline | None:
    """It is the small one, so that training other features needs no further download, and works without any."""
    try:
        return Pipeline.load(recipe="small")
    except FacepadError as error:
        runner.notify(f"The new model is not compared with the built-in one. {error}")
        return None


def _thresholds(stages: Stages, held_out: Sequence[Clip], *, apcer: float, bpcer: float, source: str) -> Thresholds:
    if stages.classifier is None or isinstance(stages.classifier.stage, Adapter):
        # The score is still on the starting model's scale, whose thresholds were set on many more cameras.
        return tightened((pretrained(stages) or stages).own_thresholds(), held_out, apcer, bpcer, source)
    if not held_out:
        return _UNCALIBRATED
    thresholds = set_thresholds(held_out, apcer, bpcer, source)
    # A few attacks are no ground for accepting what the classifier itself takes for one.
    return thresholds._replace(live=max(thresholds.live, 0.5)) if shortfalls(held_out, apcer, None) else thresholds
