"""Sets the two thresholds from scored frames and target error rates."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facepad._data.clips import Clip
from facepad._data.labels import ATTACK, LIVE
from facepad._data.metrics import CONFIDENCE, threshold_for
from facepad._graph.stages.recipe import Thresholds
from facepad.errors import InputError

Scores = NDArray[np.float64]


def require_rates(*rates: float | None) -> None:
    for rate in rates:
        if rate is not None and not 0 < rate < 1:
            raise InputError(f"A target error rate is a fraction above 0 and below 1, such as 0.01, not {rate}.")
        if rate is not None and rate < 1e-9:
            raise InputError(f"No data can show an error rate of {rate}; give a target of 1e-9 or more.")


def samples_needed(rate: float) -> int:
    """The fewest independent trials in which no error at all shows, with 95% confidence, a rate this low."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-rate))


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


def tightened(start: Thresholds, clips: Sequence[Clip], apcer: float, bpcer: float, source: str) -> Thresholds:
    """`start`, made stricter only where a kind has enough files to show that it misses its target."""
    live, attack, files = start.live, start.attack, _files_by_kind(clips)
    for kind, scores in scores_by_kind(clips).items():
        if kind == LIVE and files[kind] >= samples_needed(bpcer):
            attack = min(attack, -threshold_for(bpcer, [-scores], np.zeros(0)))
        elif kind != LIVE and files[kind] >= samples_needed(apcer):
            live = max(live, threshold_for(apcer, [scores], np.zeros(0)))
    if (live, attack) == (start.live, start.attack):
        return start._replace(method="These are the starting model's thresholds.")
    targets = f"an APCER of {apcer * 100:g}% and a BPCER of {bpcer * 100:g}%"
    return Thresholds(live, attack, f"The starting model's thresholds were tightened towards {targets}, on {source}.")


def unsupported_moves(
    start: Thresholds, new: Thresholds, clips: Sequence[Clip], apcer: float, bpcer: float | None
) -> list[str]:
    """A clause for each threshold that gives its verdict more easily, on too few files to show that this is safe."""
    files, clauses = _files_by_kind(clips), []
    lives = files.pop(LIVE)
    if np.float32(new.live) < np.float32(start.live) and min(files.values()) < samples_needed(apcer):
        clauses.append(
            f"the threshold for live falls from {start.live:.3g} to {new.live:.3g}, which takes "
            f"{samples_needed(apcer)} files of each type of attack, not {min(files.values())}"
        )
    if bpcer and np.float32(new.attack) > np.float32(start.attack) and lives < samples_needed(bpcer):
        clauses.append(
            f"the threshold for attack rises from {start.attack:.3g} to {new.attack:.3g}, which takes "
            f"{samples_needed(bpcer)} live files, not {lives}"
        )
    return clauses


def _files_by_kind(clips: Sequence[Clip]) -> Counter[str]:
    return Counter(clip.sample.kind for clip in clips if len(clip.frames))


def shortfalls(clips: Sequence[Clip], apcer: float, bpcer: float | None) -> list[str]:
    """A sentence for each kind with too few files to support its target. Frames of one video count once."""
    sentences = []
    for kind, count in sorted(_files_by_kind(clips).items()):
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
