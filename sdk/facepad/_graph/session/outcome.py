"""What a session answers for one frame."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.tensor import Tensor, const
from facepad._graph.session.recording import Recorded
from facepad._graph.session.skipping import TRAIL
from facepad._graph.vision.judge import Judgement


class Status(NamedTuple):
    """Where a challenge stands."""

    step: Tensor
    """The action that is asked for, from 1, or 0."""
    step_count: Tensor
    time_left_ms: Tensor
    """For that action or, when none is asked for, for the session."""


class Handed(NamedTuple):
    """What the host keeps of this frame."""

    is_best_frame: Tensor
    template: Tensor
    keeps_template: Tensor
    recorded: Recorded

    @classmethod
    def nothing(cls, template: Tensor) -> Self:
        return cls(const(False), template, const(False), Recorded.nothing())


class Outcome(NamedTuple):
    reason: Tensor
    finish_reason: Tensor
    """The reason if the frames ran out now."""
    cause: Tensor
    """What lies behind the ending, or would if the frames ran out now."""
    is_final: Tensor
    progress: Tensor
    status: Status
    best_timestamp_ms: Tensor
    state: Tensor
    trail: Tensor
    """These two are flat."""

    @classmethod
    def of_still(cls, judged: Judgement) -> Self:
        reason, status = judged.reason, Status(const(0.0), const(0.0), const(np.nan))
        no_time, no_state = const(np.nan, np.float64), const([], np.float64)
        return cls(reason, reason, reason, const(True), const(1.0), status, no_time, no_state, TRAIL.blank)
