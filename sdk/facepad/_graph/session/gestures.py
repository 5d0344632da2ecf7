"""Head and face movements, from dense landmarks and a few pixels of the eyes."""

import numpy as np

from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, concat, cross, op, stack, where
from facepad._graph.stages.interfaces import Detector
from facepad.codes import Action

GESTURE_LANDMARKS = (
    *(f"{side}_eye_{part}" for side in ("right", "left") for part in ("outer", "inner", "top", "bottom")),
    *("nose_bridge", "nose_tip", "upper_lip", "lower_lip", "right_cheek", "left_cheek"),
)
"""What a detector's `named_landmarks` must have for challenges. The cheek points are level with the nose's tip."""
POSE_SIZE = 6

# How far each measure must move for an action to count: a turn of about 22°, a nod of 15°, a mouth open by 1 cm.
_TURN, _NOD, _MOUTH_OPEN, _EYES_SHUT = 0.16, 0.095, 0.2, 0.45
_HEAD_AT_REST = 0.12

# Points and directions on the face, each as a mix of the named landmarks.
_AT = dict(zip(GESTURE_LANDMARKS, np.eye(len(GESTURE_LANDMARKS)), strict=True))
_ACROSS, _DOWN = _AT["left_eye_outer"] - _AT["right_eye_outer"], _AT["upper_lip"] - _AT["nose_bridge"]
_NOSE = _AT["nose_tip"] - (_AT["right_cheek"] + _AT["left_cheek"]) / 2
_LIDS = sum(_AT[f"{side}_eye_bottom"] - _AT[f"{side}_eye_top"] for side in ("right", "left")) / 2
_VECTORS = np.array([_ACROSS, _DOWN, _NOSE, _AT["lower_lip"] - _AT["upper_lip"], _LIDS])
_IRISES_AND_SKIN = np.array(
    [
        (_AT[f"{side}_eye_outer"] + _AT[f"{side}_eye_inner"]) / 2 + across * _ACROSS + (middle + down) * _DOWN
        for middle in (-0.03, 0.17)
        for side in ("right", "left")
        for across in np.linspace(-0.05, 0.05, 5)
        for down in (-0.02, 0, 0.02)
    ]
)


def sees_gestures(detector: Detector) -> bool:
    return all(name in detector.named_landmarks for name in GESTURE_LANDMARKS)


def pose(detector: Detector, frame: Sampler, landmarks: Tensor) -> Tensor:
    """(6,): how far the nose's tip is to the side of the cheeks and below them, the mouth's opening, the eyes', the
    face's log width over height, and how much darker the irises are than the skin under them.

    The first four are in the face's own skewed axes, in which tilting a flat picture changes nothing.
    """
    named = landmarks[[detector.named_landmarks[name] for name in GESTURE_LANDMARKS], :2]
    vectors = _VECTORS @ named
    across, down = vectors[0], vectors[1]
    offsets = concat([cross(vectors[2:3], down), cross(across, vectors[2:])]) / cross(across, down)
    irises, skin = frame.sample(_IRISES_AND_SKIN @ named, bilinear=False).reshape(3, 2, -1).mean((0, 2)) + 1
    return concat([offsets, stack([op.log(across.norm() / down.norm()), 1 - irises / skin])])


def strengths(now: Tensor, at_rest: Tensor) -> Tensor:
    """By the action's code: 1 or more when that action is being made, 0 or less at rest."""
    sideways, downward, mouth, lids, aspect, darkness = now - at_rest
    # The mesh sees some depth in a tilted or bent photo, but that is foreshortened far more than a head.
    foreshortening = abs(aspect)
    # The mesh barely follows the eyelids, so the irises' vanishing counts too.
    closure = -lids / at_rest[3].clip(0.05) - darkness / at_rest[5].clip(0.2)
    is_head_at_rest = stack([abs(sideways), abs(downward), foreshortening]).max() < _HEAD_AT_REST
    by_action = {
        # The user's left is the unmirrored picture's right.
        Action.TURN_LEFT: (sideways - foreshortening * 0.5) / _TURN,
        Action.TURN_RIGHT: (-sideways - foreshortening * 0.5) / _TURN,
        Action.NOD: (abs(downward) - foreshortening * 0.2) / _NOD,
        Action.BLINK: where(is_head_at_rest, closure / _EYES_SHUT, 0),
        Action.OPEN_MOUTH: (mouth - foreshortening * 0.3) / _MOUTH_OPEN,
    }
    return stack([by_action[action] for action in Action])
