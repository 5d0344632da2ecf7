"""From labelled captures to a model file."""

from collections.abc import Iterable, Sequence

from facepad._data.clips import Clip
from facepad._data.runner import Runner
from facepad._data.samples import Data, Sample, read_samples, require_both_classes
from facepad._graph.assemble import join, require_exportable
from facepad._graph.stages.loaded import Stages
from facepad._graph.stages.recipe import Recipe, Thresholds, Written
from facepad._graph.stages.registry import Registry
from facepad._runtime.pipeline import Pipeline
from facepad._training.cross_validation import cross_validated
from facepad._training.fitting import Learner
from facepad._training.thresholds import require_rates, set_thresholds, shortfalls
from facepad.files import PathLike

DEFAULT_CLASSIFIER, ADDED_FEATURE = "softmax", "color-lbp"


def train(
    data: Data,
    *,
    recipe: Recipe | PathLike | None = None,
    detector: Written | None = None,
    features: Sequence[Written] | None = None,
    classifier: Written | None = None,
    matcher: Written | None = None,
    simulate_attacks: bool = False,
    frames: int | None = 30,
    apcer: float = 0.03,
    bpcer: float = 0.03,
    seed: int = 0,
    registry: Registry | None = None,
    runner: Runner | None = None,
) -> Pipeline:
    """Fit a model on class folders or a manifest, of pictures or videos. `Pipeline.save` writes it.

    The stages are those of `recipe`, except the ones that are given; with neither, the built-in feature joined with
    colour LBP, and softmax. `frames` are taken from each video (None for all). The thresholds aim at `apcer` and
    `bpcer` on subjects that were held out, by cross-validation.
    """
    require_rates(apcer, bpcer)
    runner = runner or Runner()
    stages = stages_to_fit(registry or Registry(), recipe, detector, features, classifier, matcher)
    require_exportable(stages)

    samples = read_samples(data)
    if simulate_attacks:
        from facepad._data.simulated import simulated_samples

        samples += simulated_samples(samples, seed)
    require_both_classes(samples, "the data", "training needs both, or live captures and --simulate-attacks")
    learner = Learner(stages, runner, frames, seed)
    record = count_files(learner.clips(samples, "Reading"), runner)
    fitted = learner.fit(samples)
    thresholds = _held_out_thresholds(learner, samples, apcer, bpcer, seed, runner)
    return Pipeline(join(fitted.stages, thresholds, record | {"frames_per_video": frames or "all", "seed": seed}))


def stages_to_fit(
    registry: Registry,
    recipe: Recipe | PathLike | None,
    detector: Written | None,
    features: Sequence[Written] | None,
    classifier: Written | None,
    matcher: Written | None,
) -> Stages:
    chosen = registry.recipe(recipe)
    classifier = classifier or chosen.classifier or DEFAULT_CLASSIFIER
    chosen = chosen.changed(detector, features, classifier, matcher)
    if chosen.classifier and not (recipe or features):
        chosen = chosen.changed(features=[*chosen.features, ADDED_FEATURE])
    return Stages.create(chosen, registry)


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


def _held_out_thresholds(
    learner: Learner, samples: Sequence[Sample], apcer: float, bpcer: float, seed: int, runner: Runner
) -> Thresholds:
    clips, unit = cross_validated(learner, samples, seed)
    if not clips:
        runner.notify("One class has a single file, so none could be held out: the thresholds are not calibrated.")
        return Thresholds(0.9, 0.5, "Not calibrated, as there were too few files to hold any out.")
    if unit == "files":
        runner.notify(
            "The subjects are too few or not named, so the thresholds were set on held-out files, and may not hold "
            "for other people; name them with a folder each (live/NAME/...) or a subject column."
        )
    for sentence in (too_few := shortfalls(clips, apcer, None)):
        runner.notify(sentence)
    simulated = ", with simulated attacks" if any(sample.simulation_seed is not None for sample in samples) else ""
    thresholds = set_thresholds(clips, apcer, bpcer, f"{unit} held out by cross-validation{simulated}")
    # A few attacks are no ground for accepting what the classifier itself takes for one.
    return thresholds._replace(live=max(thresholds.live, 0.5)) if too_few else thresholds
