"""A session's time. Timestamps are float64, and every other time is counted from the first."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.tensor import Tensor, const, is_finite, where

LONGEST_SPAN_MS = 350
"""Evidence is counted in milliseconds, as close frames repeat each other; one frame stands for no more than this."""


class Clock(NamedTuple):
    has_started: Tensor
    start_ms: Tensor
    last_ms: Tensor

    @classmethod
    def initial(cls) -> Self:
        return cls(const(False), const(0, np.float64), const(0, np.float64))


class Tick(NamedTuple):
    is_in_order: Tensor
    now_ms: Tensor
    gap_ms: Tensor
    """Since the last frame."""


def step(old: Clock, timestamp_ms: Tensor) -> tuple[Clock, Tick]:
    start_ms = where(old.has_started, old.start_ms, timestamp_ms)
    now_ms = timestamp_ms - start_ms
    is_in_order = is_finite(timestamp_ms) & (~old.has_started | (now_ms > old.last_ms))
    tick = Tick(is_in_order, now_ms.astype(np.float32), (now_ms - old.last_ms).astype(np.float32))
    return Clock(const(True), start_ms, now_ms), tick
