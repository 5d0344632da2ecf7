"""The frames that a server needs to judge a session again."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.tensor import Tensor, const
from facepad._graph.stages.findings import Observation


class Recording(NamedTuple):
    recorded_at_ms: Tensor

    @classmethod
    def initial(cls) -> Self:
        return cls(const(0.0))


class Recorded(NamedTuple):
    evidence: Tensor
    """The bytes that the host appends."""
    restarts_evidence: Tensor
    """The host first drops what it has collected."""

    @classmethod
    def nothing(cls) -> Self:
        return cls(const([], np.uint8), const(False))


def step(
    old: Recording, seen: Observation, is_wanted: Tensor, has_face: Tensor, is_last: Tensor, is_prompt_new: Tensor
) -> tuple[Recording, Recorded]:
    return old, Recorded.nothing()
