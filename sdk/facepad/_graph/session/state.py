"""What a session remembers between frames, and the float64 vector that the host carries it in."""

import math
from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import leaves, with_leaves
from facepad._graph.ops.tensor import Tensor, concat, const, length, op, where
from facepad._graph.session.challenges import Challenge
from facepad._graph.session.gestures import POSE_SIZE
from facepad._graph.session.looks import LOOK_SIZE
from facepad.codes import SETTING_SLOTS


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
    confidence: Tensor
    look: Tensor
    """Of the last usable frame in which the face was looked at closely."""
    usable_ms: Tensor
    detected_ms: Tensor
    score: Tensor
    scored_ms: Tensor
    was_usable: Tensor
    live_evidence: Tensor
    attack_evidence: Tensor
    best_merit: Tensor
    best_timestamp_ms: Tensor
    challenge: Challenge


_VECTORS = {"frame_size": (2,), "box": (4,), "points": (5, 2), "look": (LOOK_SIZE,)}
_SHAPES = [_VECTORS.get(name, ()) for name in State._fields[:-1]]
_SHAPES += [(POSE_SIZE,) if name == "pose_at_rest" else () for name in Challenge._fields]
_SIZES = [math.prod(shape) for shape in _SHAPES]
STATE_SIZE = sum(_SIZES) + 1


def pack(state: State, landmarks: Tensor, settings: Tensor) -> Tensor:
    """The landmarks go last, as their number is the detector's."""
    values = concat([leaf.astype(np.float64).reshape(-1) for leaf in leaves(state)])
    tail = landmarks.reshape(-1).astype(np.float64)
    return concat([values, _checksum(values, tail, settings), tail])


def unpack(vector: Tensor, settings: Tensor) -> tuple[State, Tensor, Tensor]:
    """The state, its landmarks (L, 3), and whether it is whole. An empty vector is fresh; a damaged one is zeros."""
    head, tail = concat([vector, np.zeros(STATE_SIZE)])[:STATE_SIZE].reshape(STATE_SIZE), vector[STATE_SIZE:]
    values, count = head[:-1], length(tail) / 3
    is_intact = (head[-1:] - _checksum(values, tail, settings)).equals(0).reshape()
    parts = op.split(where(is_intact, values, 0), np.array(_SIZES), outputs_count=len(_SIZES))
    shaped = (part.reshape(*shape) for part, shape in zip(parts, _SHAPES, strict=True))
    blank = const(0)
    form = State._make([blank] * (len(State._fields) - 1) + [Challenge._make([blank] * len(Challenge._fields))])
    landmarks = op.slice(tail, np.array([0]), (count * 3)[None]).astype(np.float32).reshape(-1, 3)
    return with_leaves(form, shaped), landmarks, is_intact | length(vector).equals(0)


def _checksum(values: Tensor, tail: Tensor, settings: Tensor) -> Tensor:
    """(1,). It finds accidents, and settings that changed midway; it is no defence against the host itself."""
    mixed = concat([values, settings, _total(tail + 1)])
    # Squashed, so that a seed or a timestamp does not swamp the rest.
    squashed = op.mod(mixed, const(1009, np.float64), fmod=1)
    return _total(squashed * np.sqrt(np.arange(STATE_SIZE + SETTING_SLOTS) + 2))


def _total(values: Tensor) -> Tensor:
    """(1,): one more than the sum. CumSum, unlike ReduceSum, always adds in the same order."""
    return op.cumsum(concat([[1], values]), np.array(0))[-1:]
