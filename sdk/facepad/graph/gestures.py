"""Head and face movements, from dense landmarks."""

import numpy as np

from facepad.graph.quality import cross
from facepad.graph.tensor import Tensor, concat, maximum, minimum, stack
from facepad.interfaces.stages import Detector

GESTURE_LANDMARKS = (
    *(f"{side}_eye_{part}" for side in ("right", "left") for part in ("outer", "inner", "top", "bottom")),
    *("nose_bridge", "nose_tip", "upper_lip", "lower_lip", "right_cheek", "left_cheek"),
)
"""What a detector's `named_landmarks` must have for challenges. The cheek points are level with the nose's tip."""
POSE_SIZE = 6

# How far each measure of `pose` must move for an action to count.
_TURN, _NOD, _MOUTH_OPEN, _EYES_SHUT = np.array([0.06, 0.09]), np.array([0.06, 0.09]), 0.2, 0.4


def sees_gestures(detector: Detector) -> bool:
    return all(name in detector.named_landmarks for name in GESTURE_LANDMARKS)


def pose(detector: Detector, landmarks: Tensor) -> Tensor:
    """(6,): the nose tip's sideways offsets from the midline and from the cheeks, its two downward offsets, the
    mouth's opening, and the eyes'.

    All are in the face's own skewed axes, so that moving or tilting a flat picture leaves them as they are.
    """
    point = dict(zip(GESTURE_LANDMARKS, np.eye(len(GESTURE_LANDMARKS)), strict=True))
    midline = 0.3 * point["nose_bridge"] + 0.7 * point["upper_lip"]
    cheeks = (point["right_cheek"] + point["left_cheek"]) / 2
    lids = sum(point[f"{side}_eye_bottom"] - point[f"{side}_eye_top"] for side in ("right", "left")) / 2
    mixes = [
        point["left_eye_outer"] - point["right_eye_outer"],
        point["upper_lip"] - point["nose_bridge"],
        point["nose_tip"] - midline,
        point["nose_tip"] - cheeks,
        point["lower_lip"] - point["upper_lip"],
        lids,
    ]
    vectors = np.array(mixes) @ landmarks[[detector.named_landmarks[name] for name in GESTURE_LANDMARKS], :2]
    across, down = vectors[0], vectors[1]
    return concat([cross(vectors[2:4], down), cross(across, vectors[2:])]) / cross(across, down)


def strengths(now: Tensor, at_rest: Tensor) -> Tensor:
    """(5,), in the order of `Action`: 1 or more when that action is being made, 0 or less at rest.

    A bent picture keeps one of the nose's two lines straight, so a turn or a nod must show against both.
    """
    change = now - at_rest
    turn, nod = change[:2] / _TURN, change[2:4] / _NOD
    closure = -change[5] / at_rest[5].clip(0.02)
    # The user's left is the unmirrored picture's right.
    nodded = maximum(nod.min(), (-nod).min())
    return stack([turn.min(), (-turn).min(), nodded, minimum(closure / _EYES_SHUT, 2), change[4] / _MOUTH_OPEN])
