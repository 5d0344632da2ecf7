"""Sets a finished model's thresholds from a user's own captures."""

import functools
from typing import NamedTuple

import numpy as np

from facepad._data.clips import read_clips
from facepad._data.runner import Runner
from facepad._data.samples import Data, read_samples, require_both_classes
from facepad._graph.model_file import with_thresholds
from facepad._graph.stages.recipe import Thresholds
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad._training.comparison import Comparison, compare, refuse_unless
from facepad._training.thresholds import require_rates, scores_by_kind, set_thresholds, shortfalls, unsupported_moves
from facepad._training.train import count_files
from facepad.files import PathLike


class Calibration(NamedTuple):
    """The result of `calibrate`."""

    model: Pipeline
    counts: dict[str, int]
    shares: dict[str, dict[str, float]]
    """For each kind, the shares of its frames that now score live, attack and undecided."""
    shortfalls: list[str]
    """A sentence for each kind with too few files to support its target."""
    comparison: Comparison
    """The rates `before` and `after`, on held-out files."""


def calibrate(
    data: Data,
    model: Pipeline | PathLike | None = None,
    *,
    apcer: float = 0.01,
    bpcer: float | None = None,
    frames: int | None = 30,
    force: bool = False,
    runner: Runner | None = None,
) -> Calibration:
    """Set a model's two thresholds from your own captures, and check them against its present ones.

    Args:
        data: Class folders, a manifest, a data set, or a list of those, of people whom the model was not trained on.
        model: A model or its path. The default is the built-in model.
        apcer: The share of the frames of each type of attack that may come out live.
        bpcer: The share of live frames that may come out attack. With None, that threshold stays if it can.
        frames: How many frames to take from each video, or None for all.
        force: Accept thresholds that do worse on held-out files, or that are loosened on too few files.
        runner: Sets the cache, the threads or the cluster.

    Returns:
        The calibrated `model`, with the `counts`, `shares`, `shortfalls` and `comparison` behind it.

    Raises:
        InputError: The data lacks a class, or the thresholds are refused.
    """
    require_rates(apcer, bpcer)
    runner = runner or Runner()
    samples = read_samples(data, runner.notify)
    require_both_classes(samples, "the data", "calibration needs both classes")
    model = as_pipeline(model)
    clips = list(read_clips(runner, model.content, ["score"], samples, frames, "Scoring"))
    counts = count_files(clips, runner)
    require_both_classes([clip.sample for clip in clips if len(clip.frames)], "the files in which a face was found")
    source = f"{counts['live_files']} live and {counts['attack_files']} attack files given for calibration"
    start = Thresholds(**model.manifest.thresholds)
    set_on = functools.partial(set_thresholds, apcer=apcer, bpcer=bpcer, source=source, attack=start.attack)
    thresholds, comparison = set_on(clips), compare(clips, start, clips, set_on)
    assert comparison
    objections = unsupported_moves(start, thresholds, clips, apcer, bpcer)
    objections += comparison.regressions(apcer, bpcer, same_scores=True)
    refuse_unless(force, objections, comparison, runner.notify)
    shares = {}
    for kind, scores in sorted(scores_by_kind(clips).items()):
        live, attack = scores > thresholds.live, scores < thresholds.attack
        flags = {"live": live, "attack": attack, "undecided": ~(live | attack)}
        shares[kind] = {verdict: float(np.mean(given)) for verdict, given in flags.items()}
    calibrated = Pipeline(with_thresholds(model.content, thresholds))
    return Calibration(calibrated, counts, shares, shortfalls(clips, apcer, bpcer), comparison)
