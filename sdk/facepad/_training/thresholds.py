"""Sets the two thresholds from scored frames and target error rates."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facepad._data.clips import Clip
from facepad._data.samples import ATTACK, LIVE
from facepad._graph.stages.recipe import Thresholds
from facepad.errors import InputError

CONFIDENCE = 0.95
Scores = NDArray[np.float64]


def require_rates(*rates: float | None) -> None:
    for rate in rates:
        if rate is not None and not 0 < rate < 1:
            raise InputError(f"A target error rate is a fraction above 0 and below 1, such as 0.01, not {rate}.")


def samples_needed(rate: float) -> int:
    """The fewest independent trials in which no error at all shows, with 95% confidence, a rate this low."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-rate))


def threshold_for(rate: float, wrong: Sequence[Scores], right: Scores) -> float:
    """At most `rate` of each array in `wrong` lies above it.

    It is raised half-way to the next of the `right` scores, which costs none of them and leaves a margin.
    """
    lowest = max(np.sort(scores)[-1 - int(rate * len(scores) + 1e-9)] for scores in wrong)
    above = right[right > lowest]
    return float((lowest + above.min()) / 2 if above.size else lowest)


def set_thresholds(
    clips: Sequence[Clip], apcer: float, bpcer: float | None, source: str, attack: float = 1.0
) -> Thresholds:
    """Frame by frame, as a model applies them. With no `bpcer`, the lower one stays at `attack` if it can."""
    scores = scores_by_kind(clips)
    lives = scores.pop(LIVE)
    live = threshold_for(apcer, list(scores.values()), lives)
    method = f"At most {apcer * 100:g}% of the frames of each type of attack come out live"
    if bpcer is not None:
        attack = -threshold_for(bpcer, [-lives], -np.concatenate(list(scores.values())))
        method += f", and {bpcer * 100:g}% of live frames come out attack"
        if attack > live:  # any one threshold between the two meets both targets
            live = attack = (live + attack) / 2
    method += f", on {source}." + (" The files are too few to show this." if shortfalls(clips, apcer, bpcer) else "")
    return Thresholds(float(np.float32(live)), float(np.float32(min(attack, live))), method)


def shortfalls(clips: Sequence[Clip], apcer: float, bpcer: float | None) -> list[str]:
    """A sentence for each kind with too few files to support its target. Frames of one video count once."""
    sentences = []
    for kind, count in sorted(Counter(clip.sample.kind for clip in clips if len(clip.frames)).items()):
        name, rate = ("a BPCER", bpcer) if kind == LIVE else ("an APCER", apcer)
        if rate is not None and count < samples_needed(rate):
            what = {LIVE: "live captures", ATTACK: "attacks"}.get(kind, f"attacks of type {kind}")
            sentences.append(
                f"Too few {what} to support {name} of {rate * 100:g}%: that takes {samples_needed(rate)} files, and "
                f"{count} can at best show {1 - (1 - CONFIDENCE) ** (1 / count):.1%}, with {CONFIDENCE:.0%} confidence."
            )
    return sentences


def scores_by_kind(clips: Sequence[Clip]) -> dict[str, Scores]:
    parts: dict[str, list[Scores]] = {}
    for clip in clips:
        if len(clip.frames):
            # A score that is not a number is never accepted.
            parts.setdefault(clip.sample.kind, []).append(np.nan_to_num(clip.outputs["score"]).clip(0, 1))
    return {kind: np.concatenate(scores, dtype=np.float64) for kind, scores in parts.items()}
