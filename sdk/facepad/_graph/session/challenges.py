"""Active challenges: ask for an action, see it, wait for rest, and ask for the next."""

from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import select
from facepad._graph.ops.tensor import Tensor, const, op, where
from facepad._graph.session import gestures
from facepad.codes import Action, Reason

MAX_ACTIONS = 8
SETTLE_MS = 400
"""The face is watched for this long before the first action, to learn how it looks at rest."""
REST_MS = 200
AT_REST = 0.6
"""Every action's strength must fall under this between two actions."""

_ACTIONS = np.arange(len(Action))
_IS_DELIBERATE = np.array([action is not Action.BLINK for action in Action])


class Challenge(NamedTuple):
    """All zeros at the start. Every part is float64, to live in the session's state."""

    settled_ms: Tensor
    pose_at_rest: Tensor
    done: Tensor
    """How many actions are complete."""
    draw: Tensor
    """What is left of the seed."""
    action: Tensor
    asked_ms: Tensor
    is_seen: Tensor
    rested_ms: Tensor


class Plan(NamedTuple):
    count: Tensor  # type: ignore[assignment]
    allowed: Tensor
    """(5,) of 0 and 1."""
    seed: Tensor
    limit_ms: Tensor


class Step(NamedTuple):
    challenge: Challenge
    has_failed: Tensor
    prompt: Tensor
    """A reason code."""


def step(plan: Plan, old: Challenge, pose: Tensor, is_usable: Tensor, now_ms: Tensor, span_ms: Tensor) -> Step:
    """One frame, which stands for `span_ms` of good video. A frame that is not usable moves only the clock."""
    is_asking = (old.settled_ms >= SETTLE_MS) & (old.done < plan.count)
    settling_ms = where(old.settled_ms < SETTLE_MS, span_ms, 0)
    settled_ms = old.settled_ms + settling_ms
    drift = where(is_usable, pose - old.pose_at_rest, 0)
    pose_at_rest = old.pose_at_rest + drift * (settling_ms / settled_ms.clip(1e-3))

    strengths = gestures.strengths(pose.astype(np.float32), pose_at_rest.astype(np.float32))
    # People blink without meaning to, so a blink is never a wrong action, and it gives way to any other.
    deliberate = strengths * _IS_DELIBERATE
    is_moving, is_blinking = deliberate.max() >= 1, strengths[Action.BLINK.code] >= 1
    made = where(is_moving, deliberate.argmax(), Action.BLINK.code).astype(np.float64)
    is_watching = is_asking & is_usable
    is_right = made.equals(old.action)
    is_seen = (old.is_seen > 0) | (is_watching & is_right & (is_moving | is_blinking))
    has_failed = (is_watching & is_moving & ~is_right) | (is_asking & (now_ms - old.asked_ms > plan.limit_ms))

    is_resting = is_seen & (deliberate.max() < AT_REST) & ~(is_blinking & is_right)
    rested_ms = where(is_resting, old.rested_ms + span_ms, 0)
    is_complete = is_asking & (rested_ms >= REST_MS)
    is_first = (old.settled_ms < SETTLE_MS) & (settled_ms >= SETTLE_MS)

    zero = const(0, np.float64)
    kept = old._replace(
        settled_ms=settled_ms, pose_at_rest=pose_at_rest, done=old.done + is_complete.astype(np.float64)
    )
    draw, action = _draw(plan, where(is_first, plan.seed, old.draw), where(is_first, -1, old.action))
    new = select(
        is_first | is_complete,
        kept._replace(draw=draw, action=action, asked_ms=now_ms, is_seen=zero, rested_ms=zero),
        kept._replace(is_seen=is_seen.astype(np.float64), rested_ms=rested_ms),
    )
    asked = where(new.is_seen > 0, Reason.LOOK_STRAIGHT.code, new.action.astype(np.int32) + Reason.TURN_LEFT.code)
    prompt = where((settled_ms >= SETTLE_MS) & (new.done < plan.count), asked, Reason.HOLD_STILL.code)
    return Step(new, has_failed, prompt)


def _draw(plan: Plan, seed: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
    """The seed's lowest digit picks among the allowed actions, but not the previous one unless it is the only one."""
    others = plan.allowed * (~previous.equals(_ACTIONS)).astype(np.float64)
    choices = where(others.sum() > 0, others, plan.allowed)
    base = choices.sum().clip(1)
    digit = op.mod(seed, base, fmod=1)
    action = (op.cumsum(choices, np.array(0)) <= digit).astype(np.float64).sum()
    return (seed - digit) / base, action
