"""The sharpest and most frontal of a face's live frames."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.tensor import Tensor, const, where
from facepad._graph.stages.findings import Observation
from facepad._graph.vision.quality import Quality


class BestFrame(NamedTuple):
    frame_quality: Tensor
    """0 while there is none."""
    timestamp_ms: Tensor

    @classmethod
    def initial(cls) -> Self:
        return cls(const(0.0), const(0, np.float64))


def step(old: BestFrame, seen: Observation, quality: Tensor, timestamp_ms: Tensor) -> tuple[BestFrame, Tensor]:
    """The best so far, and whether it is this frame."""
    sharpness, turn = (quality[Quality._fields.index(name)] for name in ("sharpness", "turn"))
    frame_quality = where(seen.looks_live & ~seen.eyes_are_shut, sharpness / (1 + 4 * turn), 0)
    to_beat = where(seen.is_same_face, old.frame_quality, 0)
    is_best = frame_quality > to_beat
    return BestFrame(where(is_best, frame_quality, to_beat), where(is_best, timestamp_ms, old.timestamp_ms)), is_best
