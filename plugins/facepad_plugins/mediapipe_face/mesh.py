"""The 468-point face mesh."""

import numpy as np

from facepad.plugin import Face, Region, Sampler, concat, op
from facepad_plugins.mediapipe_face.crops import on_mediapipe_grid
from facepad_plugins.mediapipe_face.tflite_graph import run_tflite

SIDE = 192
MARGIN = 1.5

NAMED_LANDMARKS = {
    "right_eye_outer": 33,
    "right_eye_inner": 133,
    "right_eye_top": 159,
    "right_eye_bottom": 145,
    "left_eye_outer": 263,
    "left_eye_inner": 362,
    "left_eye_top": 386,
    "left_eye_bottom": 374,
    "nose_bridge": 168,
    "nose_tip": 1,
    "upper_lip": 13,
    "lower_lip": 14,
    "right_cheek": 205,
    "left_cheek": 425,
}
_FIVE_POINTS = [[33, 133], [362, 263], [1, 1], [61, 61], [291, 291]]


def fit_mesh(frame: Sampler, rough: Face, network: bytes) -> Face:
    """The face's box is the upright square around the mesh."""
    side = rough.box[2:].max() * MARGIN
    region = Region.around(rough.box, direction=rough.direction)._replace(size=side * [1, 1])
    mesh, presence = run_tflite(network, frame.crop(on_mediapipe_grid(region, SIDE), SIDE) * (1 / 255))
    mesh = mesh.reshape(-1, 3) * (1 / SIDE)
    flat = region.to_frame(mesh[:, :2])
    columns = flat.transpose()
    low, high = columns.min(1), columns.max(1)
    size = (high - low).max() * np.ones(2)
    return Face(
        box=concat([(low + high - size) * 0.5, size]),
        confidence=op.sigmoid(presence.reshape()),
        points=flat[_FIVE_POINTS].mean(1),
        landmarks=concat([flat, mesh[:, 2:] * side], 1),
    )
