"""The template that an enrolling session hands over."""

from typing import NamedTuple, Self

from facepad._graph.ops.tensor import Tensor, const
from facepad._graph.stages.findings import Observation
from facepad._graph.stages.interfaces import Matcher
from facepad._graph.stages.loaded import LoadedStage


class Merged(NamedTuple):
    frames: Tensor

    @classmethod
    def initial(cls, matcher: LoadedStage[Matcher] | None) -> Self:
        return cls(const(0.0))


def step(
    old: Merged, matcher: LoadedStage[Matcher] | None, seen: Observation, template: Tensor, is_best: Tensor
) -> tuple[Merged, Tensor, Tensor]:
    """The next state, the template so far, and whether the host should keep it in place of the last."""
    return old, template, is_best
