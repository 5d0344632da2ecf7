"""Sets a finished model's thresholds from a user's own captures."""

from typing import NamedTuple

import numpy as np

from facepad._data.clips import read_clips
from facepad._data.runner import Runner
from facepad._data.samples import Data, read_samples, require_both_classes
from facepad._graph.model_file import with_thresholds
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad._training.thresholds import require_rates, scores_by_kind, set_thresholds, shortfalls
from facepad._training.train import count_files
from facepad.files import PathLike


class Calibration(NamedTuple):
    model: Pipeline
    counts: dict[str, int]
    shares: dict[str, dict[str, float]]
    """For each kind, the shares of its frames that now score live, attack and undecided."""
    shortfalls: list[str]
    """A sentence for each kind with too few files to support its target."""


def calibrate(
    data: Data,
    model: Pipeline | PathLike | None = None,
    *,
    apcer: float = 0.01,
    bpcer: float | None = None,
    frames: int | None = 30,
    runner: Runner | None = None,
) -> Calibration:
    """At most `apcer` of the frames of each type of attack score live and, if given, `bpcer` of live ones attack.

    `data` is class folders or a manifest, of people whom the model was not trained on.
    """
    require_rates(apcer, bpcer)
    runner, samples = runner or Runner(), read_samples(data)
    require_both_classes(samples, "the data", "calibration needs both classes")
    model = as_pipeline(model)
    clips = list(read_clips(runner, model.content, ["score"], samples, frames, "Scoring"))
    counts = count_files(clips, runner)
    require_both_classes([clip.sample for clip in clips if len(clip.frames)], "the files in which a face was found")
    source = f"{counts['live_files']} live and {counts['attack_files']} attack files given for calibration"
    thresholds = set_thresholds(clips, apcer, bpcer, source, model.manifest.thresholds["attack"])
    shares = {}
    for kind, scores in sorted(scores_by_kind(clips).items()):
        live, attack = scores > thresholds.live, scores < thresholds.attack
        flags = {"live": live, "attack": attack, "undecided": ~(live | attack)}
        shares[kind] = {verdict: float(np.mean(given)) for verdict, given in flags.items()}
    calibrated = Pipeline(with_thresholds(model.content, thresholds))
    return Calibration(calibrated, counts, shares, shortfalls(clips, apcer, bpcer))
