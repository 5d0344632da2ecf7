"""What a session remembers between frames, and the float64 vector that the host carries it in."""

import math
from typing import NamedTuple

import numpy as np

from facepad.codes import SETTING_SLOTS
from facepad.graph.challenges import Challenge
from facepad.graph.compose import leaves, with_leaves
from facepad.graph.gestures import POSE_SIZE
from facepad.graph.quality import THUMBNAIL_SIDE
from facepad.graph.tensor import Tensor, concat, const, length, op, where


class State(NamedTuple):
    """All zeros before the first frame. Times are in milliseconds from `start_ms`."""

    has_started: Tensor
    start_ms: Tensor
    last_ms: Tensor
    final_reason: Tensor
    """0 until the session ends."""
    frame_size: Tensor
    has_face: Tensor
    box: Tensor
    points: Tensor
    look: Tensor
    detected_ms: Tensor
    was_usable: Tensor
    live_evidence: Tensor
    attack_evidence: Tensor
    best_merit: Tensor
    best_timestamp_ms: Tensor
    challenge: Challenge


_VECTORS = {"frame_size": (2,), "box": (4,), "points": (5, 2), "look": ((THUMBNAIL_SIDE - 2) ** 2,)}
_SHAPES = [_VECTORS.get(name, ()) for name in State._fields[:-1]]
_SHAPES += [(POSE_SIZE,) if name == "pose_at_rest" else () for name in Challenge._fields]
_SIZES = [math.prod(shape) for shape in _SHAPES]
STATE_SIZE = sum(_SIZES) + 1


def pack(state: State, settings: Tensor) -> Tensor:
    values = concat([leaf.astype(np.float64).reshape(-1) for leaf in leaves(state)])
    return concat([values, _checksum(values, settings)])


def unpack(vector: Tensor, settings: Tensor) -> tuple[State, Tensor]:
    """The state, and whether it is whole. An empty vector is a fresh state; a damaged one is read as zeros."""
    padded = concat([vector, np.zeros(STATE_SIZE)])[:STATE_SIZE].reshape(STATE_SIZE)
    values, size = padded[:-1], length(vector)
    is_intact = size.equals(STATE_SIZE) & (padded[-1:] - _checksum(values, settings)).equals(0).reshape()
    parts = op.split(where(is_intact, values, 0), np.array(_SIZES), outputs_count=len(_SIZES))
    shaped = (part.reshape(*shape) for part, shape in zip(parts, _SHAPES, strict=True))
    blank = const(0)
    form = State._make([blank] * (len(State._fields) - 1) + [Challenge._make([blank] * len(Challenge._fields))])
    return with_leaves(form, shaped), is_intact | size.equals(0)


def _checksum(values: Tensor, settings: Tensor) -> Tensor:
    """(1,). It finds accidents, and settings that changed midway; it is no defence against the host itself."""
    mixed = concat([values, settings])
    # Squashed, so that a seed or a timestamp does not swamp the rest. CumSum adds in the same order everywhere.
    terms = op.mod(mixed, const(1009, np.float64), fmod=1) * np.sqrt(np.arange(2, STATE_SIZE + SETTING_SLOTS + 1))
    return op.cumsum(terms, np.array(0))[-1:] + 1
