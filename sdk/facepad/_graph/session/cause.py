"""Which advice has held a session back the longest."""

import numpy as np

from facepad._graph.ops.tensor import Tensor, const, where
from facepad._graph.stages.findings import Observation
from facepad.codes import Reason


def initial(reason_count: int) -> Tensor:
    """Milliseconds for each reason."""
    return const(np.zeros(reason_count))


def step(held_ms: Tensor, seen: Observation, frame_reason: Tensor, prompt: Tensor) -> Tensor:
    """A frame that looks like an attack counts as `uncertain`, so that the cause never tells the two apart."""
    reason = where(seen.looks_live, prompt, where(seen.looks_like_attack, Reason.UNCERTAIN.code, frame_reason))
    # `hold_still` is the cause only where nothing else was wrong.
    weight = (seen.elapsed_ms + 1) * where(reason.equals(Reason.HOLD_STILL.code), 1e-6, 1.0)
    return held_ms + where(reason.equals(np.arange(held_ms.shape[0])), weight, 0)


def longest(held_ms: Tensor) -> Tensor:
    return held_ms.argmax().astype(np.int32)
