"""The frames between a session's steps. Close frames repeat each other, so most are given the last step's answer.

A skipped frame is only compared with the one before it. That carries the face along, and any other change brings the
next step forward. Its part of the state lies apart from the rest, which it passes on unopened.
"""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, const, length, where
from facepad._graph.session import thumbnail
from facepad._graph.session.state import Layout, flatten, seal
from facepad._graph.stages.faces import Face

STEP_EVERY_MS = 150
_FURTHEST = 0.15
"""How far the face may be carried, in its own widths."""

Outputs = dict[str, Tensor]
_HANDED = "is_best_frame", "template", "keeps_template", "evidence", "restarts_evidence", "final", "verdict"
"""A skipped frame gives these as zero, or empty. So it is never `live`, whatever the state holds."""


class Trail(NamedTuple):
    """What the frames since the last step leave for the next."""

    frame_size: Tensor
    box: Tensor
    """At that step."""
    thumbnail: Tensor
    """Of that box in the last frame."""
    offset: Tensor
    followed_ms: Tensor
    """For how long since that step the face has been followed."""
    allowed_ms: Tensor
    stepped_at_ms: Tensor
    seen_at_ms: Tensor
    """These two are timestamps."""

    @classmethod
    def at_step(cls, frame_size: Tensor, box: Tensor, picture: Tensor, allowed_ms: Tensor, at_ms: Tensor) -> Self:
        return cls(frame_size, box, picture, const([0.0, 0.0]), const(0.0), allowed_ms, at_ms, at_ms)

    @classmethod
    def initial(cls) -> Self:
        size, box, picture = (const(np.zeros(count)) for count in (2, 4, thumbnail.SIZE))
        return cls.at_step(size, box, picture, const(0.0), const(0, np.float64))


TRAIL = Layout(Trail.initial())


class Glance(NamedTuple):
    is_skipped: Tensor
    is_continuous: Tensor
    """The face has only shifted since the last frame."""
    is_intact: Tensor
    is_in_order: Tensor
    trail: Tensor
    """A flat `Trail`, which includes this frame if it is skipped."""
    answer: Tensor
    """The last step's outputs, flat."""


def glance(vector: Tensor, timestamp_ms: Tensor, frame: Sampler, frame_is_valid: Tensor, must_skip: Tensor) -> Glance:
    """`vector` is this module's part of the state. With `must_skip`, as for a ticket, the frame is not looked at."""
    values, answer, is_intact = TRAIL.unseal(vector)
    old, is_open = TRAIL.read(values), is_intact & (length(answer) > 0)
    is_in_order, since_ms = timestamp_ms > old.seen_at_ms, (timestamp_ms - old.stepped_at_ms).astype(np.float32)
    can_look = is_open & frame_is_valid & ~must_skip & abs(frame.size - old.frame_size).sum().equals(0)

    picture = thumbnail.of_face(frame, old.box)
    picture, (shift, is_continuous) = branch(can_look, (picture, thumbnail.follow(old.thumbnail, picture)))
    offset = old.offset + shift * old.box[2]
    is_followed = is_continuous & is_in_order & (since_ms < old.allowed_ms) & (offset.norm() < old.box[2] * _FURTHEST)
    is_skipped = is_followed | (is_open & is_in_order & must_skip)
    new = old._replace(
        thumbnail=where(is_followed, picture, old.thumbnail),
        offset=where(is_followed, offset, old.offset),
        followed_ms=where(is_followed, since_ms, old.followed_ms),
        seen_at_ms=where(is_skipped, timestamp_ms, old.seen_at_ms),
    )
    return Glance(
        is_skipped, is_continuous, is_intact, is_in_order | ~is_open, TRAIL.rewritten(values, old, new), answer
    )


def remembered(trail: Tensor, outputs: Outputs, is_final: Tensor) -> Tensor:
    """This module's part of the state after a step, which leaves a flat `trail`. It keeps nothing after the last."""
    answer = flatten((_repeatable(outputs), outputs["similarities"]))
    return branch(~is_final, seal(trail, answer))


def repeated(glanced: Glance, like: Outputs) -> tuple[Outputs, Tensor]:
    """A skipped frame's outputs, and this module's part of the next state."""
    trail, layout = TRAIL.read(glanced.trail), Layout(_repeatable(like))
    last = layout.read(glanced.answer)
    passed_ms = (trail.seen_at_ms - trail.stepped_at_ms).astype(np.float32)
    changed = {
        **Face(*(last[name] for name in Face._fields)).moved(trail.offset)._asdict(),
        "time_left_ms": (last["time_left_ms"] - passed_ms).clip(0),
        "similarities": glanced.answer[layout.size :].astype(np.float32),
    }
    nothing = {name: const(np.zeros([0] * len(like[name].shape)), like[name].dtype) for name in _HANDED}
    outputs = last | changed | nothing
    return {name: outputs[name] for name in like}, seal(glanced.trail, glanced.answer)


def _repeatable(outputs: Outputs) -> Outputs:
    return {name: value for name, value in outputs.items() if name not in (*_HANDED, "similarities")}
