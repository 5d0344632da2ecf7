"""The step that waits for something that a flat picture cannot do, and asks for it if it does not come."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch, isolated
from facepad._graph.ops.sampler import Region
from facepad._graph.ops.tensor import Tensor, const, is_finite, maximum, minimum, where
from facepad._graph.session import flow, gestures
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.interfaces import Detector, SessionStep
from facepad._graph.vision.quality import LUMA
from facepad.codes import Action, Reason

PROMPT_AFTER_MS, SHUT_FOR_MS = 1500, 600
COMPARE_EVERY_MS, LONGEST_BASELINE_MS = 90, 2000
VIEW = 1.5
"""In face boxes. It takes in the head's outline, but not the edges of a print, which do move against the room."""

# On simulated flat pictures of the training frames, at most 6 patches moved twice.
_MOVED_PATCHES, _SIGHTINGS = 12, 2
_TURN = 0.7
"""This much of a challenge's turn counts. Its nod does not, as the mesh sees one in a photo that loses focus."""
_EYE_ROWS, _EYE_COLUMNS = [4, 5, 6], [[4, 5, 6], [8, 9, 10]]


class Watch(NamedTuple):
    reference: Tensor
    """The earlier view that frames are compared with."""
    reference_at_ms: Tensor
    had_eyes_shut: Tensor
    first_pose: Tensor
    sightings: Tensor
    compared_at_ms: Tensor
    """Negative until there is a reference."""


@dataclass
class SignsOfLife(SessionStep):
    """Doubt is no sign: where the flow cannot be trusted, a new reference is taken, and the prompt comes in time."""

    detector: Detector

    def initial_state(self) -> tuple[Watch, float, float]:
        blank, long_ago = const(np.zeros((1, flow.SIDE, flow.SIDE))), const(-float(COMPARE_EVERY_MS))
        return Watch(blank, const(0.0), const(False), const(np.zeros(gestures.POSE_SIZE)), const(0.0), long_ago), 0, 0

    def step(
        self, state: tuple[Watch, Tensor, Tensor], seen: Observation
    ) -> tuple[tuple[Watch, Tensor, Tensor], Finding]:
        watch, waited_ms, shut_ms = state
        is_due = (seen.now_ms - watch.compared_at_ms >= COMPARE_EVERY_MS) | seen.eyes_are_shut
        # A stranger's movement must not count for the owner's photo.
        is_watching = is_due & seen.is_usable & ~seen.is_mismatch & (watch.sightings < _SIGHTINGS)
        watch = _compare(watch, seen, self.detector, is_watching)
        has_sign, waited_ms = watch.sightings >= _SIGHTINGS, waited_ms + seen.elapsed_ms
        shut_ms = where(seen.eyes_are_shut, shut_ms + seen.elapsed_ms, 0)
        advice: dict[str, Tensor] = {
            Reason.EYES_SHUT: shut_ms >= SHUT_FOR_MS,
            Reason.TURN_HEAD: ~has_sign & (waited_ms >= PROMPT_AFTER_MS),
        }
        done = (has_sign & ~seen.eyes_are_shut).astype(np.float32)
        return (watch, waited_ms, shut_ms), Finding(tasks=1.0, done=done, advice=advice)


def _compare(old: Watch, seen: Observation, detector: Detector, is_watching: Tensor) -> Watch:
    view, (first_pose, has_turned) = branch(is_watching, (_view(seen), _turn(old, seen, detector)))
    has_moved, eyes_changed, can_follow = branch(
        is_watching & (old.compared_at_ms >= 0), isolated("signs", _look, old.reference, view)
    )
    has_blinked = eyes_changed & ~seen.eyes_are_shut.equals(old.had_eyes_shut)
    renews = is_watching & ~(can_follow & (seen.now_ms - old.reference_at_ms <= LONGEST_BASELINE_MS))
    return Watch(
        reference=where(renews, view, old.reference),
        reference_at_ms=where(renews, seen.now_ms, old.reference_at_ms),
        had_eyes_shut=where(renews, seen.eyes_are_shut, old.had_eyes_shut),
        first_pose=where(is_watching, first_pose, old.first_pose),
        sightings=old.sightings + where(has_blinked, float(_SIGHTINGS), (has_moved | has_turned).astype(np.float32)),
        compared_at_ms=where(is_watching, seen.now_ms, old.compared_at_ms),
    )


def _view(seen: Observation) -> Tensor:
    region = Region.around(seen.face.box, VIEW, seen.face.direction)
    rgb = seen.frame.crop(region, flow.SIDE, supersample=3, black_outside=True)
    return (LUMA @ rgb.reshape(3, -1)).reshape(1, flow.SIDE, flow.SIDE)


def _turn(old: Watch, seen: Observation, detector: Detector) -> tuple[Tensor, Tensor]:
    """The first pose, and whether the head has turned from it, by its landmarks. That needs no texture to follow."""
    if not gestures.sees_gestures(detector):
        return old.first_pose, const(False)
    pose = gestures.pose(detector, seen.frame, seen.face.landmarks)
    first_pose = where((old.compared_at_ms < 0) & is_finite(pose), pose, old.first_pose)
    strengths = gestures.strengths(pose, first_pose)[[Action.TURN_LEFT.code, Action.TURN_RIGHT.code]]
    return first_pose, strengths.max() >= _TURN


def _look(reference: Tensor, view: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Whether parts have moved on their own, whether both eyes have changed, and whether the two views fit at all."""
    patches = flow.compare(reference, view)
    is_followed = patches.is_textured & (patches.mismatch < 0.3)
    textured, followed = _count(patches.is_textured), _count(is_followed)
    can_follow = (followed > textured * 0.7) & (followed >= 30) & patches.has_converged

    is_moved = (patches.shift > maximum(patches.slack * 1.25, 0.25)) & (patches.change > patches.mismatch * 1.3)
    eyes = where(patches.is_textured, patches.change, 0)[_EYE_ROWS][:, _EYE_COLUMNS].max((0, 2))
    eyes_changed = minimum(*eyes) > 0.1
    return can_follow & (_count(is_followed & is_moved) >= _MOVED_PATCHES), can_follow & eyes_changed, can_follow


def _count(flags: Tensor) -> Tensor:
    return flags.astype(np.float32).sum()
