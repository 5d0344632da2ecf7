"""What a session step is shown of a frame, and what it answers."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Operand, Tensor
from facepad._graph.stages.faces import Face


class Observation(NamedTuple):
    """One frame of a session. All but `frame` and `face` are scalars."""

    frame: Sampler
    face: Face
    now_ms: Tensor
    """The time since the session's first frame."""
    elapsed_ms: Tensor
    """The time since the last frame, but at most 350."""
    usable_ms: Tensor
    """The good video that this frame stands for: `elapsed_ms` if it and the last are usable and of one face, or 0.

    A frame that is repeated stands for at most 350 in all.
    """
    is_same_face: Tensor
    """The last frame showed this face too."""
    is_usable: Tensor
    """It passes the quality gates, and has a valid score."""
    score: Tensor
    looks_live: Tensor
    """It is usable, scores above the live threshold, and matches if there are templates."""
    looks_like_attack: Tensor
    """It is usable, and scores under the attack threshold."""
    is_mismatch: Tensor
    """It matches none of the session's templates."""
    similarity: Tensor
    """To the nearest of those templates. With none, it is far under any threshold."""
    eyes_are_shut: Tensor
    """Such a frame is still usable, as people blink."""
    has_second_look: Tensor
    """The costly features were run for its score."""


class Finding(NamedTuple):
    """What a step makes of the session so far. Numbers are totals, not this frame's share."""

    for_live: Operand = 0.0
    """Evidence that the face is live. The steps' sum must reach 1, and a negative one raises the bar."""
    for_attack: Operand = 0.0
    """Evidence of an attack. A sum of 1 ends the session as one, and less raises the bar for `live`."""
    tasks: Operand = 0.0
    """How many things the step needs to see before the session may end live."""
    done: Operand = 0.0
    """How many of them it has seen."""
    advice: Mapping[str, Tensor] = MappingProxyType({})
    """By reason, a boolean that is true while the user should be told it."""
    veto: Mapping[str, Tensor] = MappingProxyType({})
    """By reason, a boolean that ends the session undecided."""
