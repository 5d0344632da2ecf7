"""Active challenges: ask for an action, see it, wait for rest, and ask for the next."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch, select, zeros_like
from facepad._graph.ops.tensor import Tensor, const, is_finite, op, where
from facepad._graph.session import gestures
from facepad._graph.session.state import as_tensors
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.interfaces import Detector, SessionStep
from facepad.codes import Action, Reason

SETTLE_MS = 400
"""The face is watched for this long before the first action, to learn how it looks at rest."""
REST_MS = 200
AT_REST = 0.6
"""Every action's strength must fall under this between two actions."""
REACTION_MS = 250
"""Nobody answers a prompt sooner, so an action that is under way by then does not count."""
START_SHARE = 0.5
"""An action must be under way within this share of its limit."""

_ACTIONS = np.arange(len(Action))
_IS_DELIBERATE = np.array([action is not Action.BLINK for action in Action])


class Plan(NamedTuple):
    count: Tensor  # type: ignore[assignment]
    allowed: Tensor
    """0 or 1 for each action. It and the seed are float64."""
    seed: Tensor
    limit_ms: Tensor


class ChallengeState(NamedTuple):
    settled_ms: Tensor
    pose_at_rest: Tensor
    done: Tensor
    """How many actions are complete."""
    seed: Tensor
    """What is left of it."""
    action: Tensor
    asked_at_ms: Tensor
    is_early: Tensor
    has_started: Tensor
    is_seen: Tensor
    rested_ms: Tensor

    def step(self, plan: Plan) -> Tensor:
        """The number of the action that is asked for, or 0."""
        return where((self.settled_ms >= SETTLE_MS) & (self.done < plan.count), self.done + 1, 0)

    def deadline_ms(self, plan: Plan) -> Tensor:
        return self.asked_at_ms + plan.limit_ms * where(self.has_started, 1.0, START_SHARE)


@dataclass
class ChallengeStep(SessionStep):
    """Another face starts again with the same actions, so that leaving the frame is no way to draw easier ones."""

    detector: Detector
    plan: Plan

    def initial_state(self) -> ChallengeState:
        zero, no, no_action = const(0.0), const(False), const(-1, np.int64)
        at_rest, seed = const(np.zeros(gestures.POSE_SIZE)), const(0, np.float64)
        return ChallengeState(zero, at_rest, zero, seed, no_action, zero, no, no, no, zero)

    def step(self, state: ChallengeState, seen: Observation) -> tuple[ChallengeState, Finding]:
        watched = as_tensors(self._watch(state, seen))
        return branch(self.plan.count > 0, watched, (state, zeros_like(watched[1])))

    def _watch(self, old: ChallengeState, seen: Observation) -> tuple[ChallengeState, Finding]:
        """A frame that is not usable moves only the clock."""
        plan, pose = self.plan, gestures.pose(self.detector, seen.frame, seen.face.landmarks)
        is_usable = seen.is_usable & is_finite(pose)
        is_asking = old.step(plan) > 0
        settling_ms = where(old.settled_ms < SETTLE_MS, seen.usable_ms, 0)
        settled_ms = old.settled_ms + settling_ms
        drift = where(is_usable, pose - old.pose_at_rest, 0)
        pose_at_rest = old.pose_at_rest + drift * (settling_ms / settled_ms.clip(1e-3))

        strengths = gestures.strengths(pose, pose_at_rest)
        # People blink without meaning to, so a blink is never a wrong action, and it gives way to any other.
        deliberate = strengths * _IS_DELIBERATE
        is_moving, is_blinking = deliberate.max() >= 1, strengths[Action.BLINK.code] >= 1
        is_right = where(is_moving, deliberate.argmax(), Action.BLINK.code).equals(old.action)
        is_watching = is_asking & is_usable
        is_under_way = is_usable & (strengths[old.action] >= AT_REST)
        is_too_soon = seen.now_ms - old.asked_at_ms < REACTION_MS
        is_early = where(is_usable, is_under_way & (is_too_soon | old.is_early), old.is_early)
        is_seen = old.is_seen | (is_watching & is_right & (is_moving | is_blinking) & ~is_early)
        has_started = is_seen | where(is_usable, is_under_way & ~is_early, old.has_started)
        is_late = is_asking & (seen.now_ms > old.deadline_ms(plan))

        is_resting = is_seen & (deliberate.max() < AT_REST) & ~(is_blinking & is_right)
        rested_ms = where(is_resting, old.rested_ms + seen.usable_ms, 0)
        is_complete = is_asking & (rested_ms >= REST_MS)
        is_first = (old.settled_ms < SETTLE_MS) & (settled_ms >= SETTLE_MS)

        done = old.done + is_complete.astype(np.float32)
        seed, action = _draw(plan, where(is_first, plan.seed, old.seed), old.action)
        kept = settled_ms, pose_at_rest, done
        new = select(
            is_first | is_complete,
            ChallengeState(*kept, seed, action, seen.now_ms, const(False), const(False), const(False), const(0.0)),
            ChallengeState(*kept, old.seed, old.action, old.asked_at_ms, is_early, has_started, is_seen, rested_ms),
        )
        is_prompting = new.step(plan) > 0
        advice: dict[str, Tensor] = {Reason.LOOK_STRAIGHT: is_prompting & new.is_seen}
        advice |= {Reason(action): is_prompting & new.action.equals(action.code) for action in Action}
        veto: dict[str, Tensor] = {
            Reason.WRONG_ACTION: is_watching & is_moving & ~is_right,
            Reason.LATE_ACTION: is_late,
        }
        return new, Finding(tasks=plan.count, done=done, advice=advice, veto=veto)


def _draw(plan: Plan, seed: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
    """The seed's lowest digit picks among the allowed actions, but if it can, not the previous one.

    Nor is a blink a whole challenge: any recording of a person has one.
    """
    others = plan.allowed * (~previous.equals(_ACTIONS) & ((plan.count > 1) | _IS_DELIBERATE)).astype(np.float64)
    choices = where(others.sum() > 0, others, plan.allowed)
    base = choices.sum().clip(1)
    digit = op.mod(seed, base, fmod=1)
    action = (op.cumsum(choices, np.array(0)) <= digit).astype(np.float64).sum()
    return (seed - digit) / base, action.astype(np.int64)
