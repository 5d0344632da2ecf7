"""BlazeFace, short range: one look at the whole frame, and closer looks when that shows no sizeable face."""

import numpy as np

from facepad.plugin import Detections, Region, Sampler, Tensor, concat, const, length, maximum, minimum, op, scan_while
from facepad_plugins.mediapipe_face.tflite_graph import run_tflite

SIDE = 128
MAX_FACES = 8
SAME_FACE_OVERLAP = 0.3
TILE = 0.45
"""The side of a closer look, as a share of the frame's longer side."""
SIZEABLE = 0.0
"""A face this wide, as a share of the longer side, ends the search."""

_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
        for cells, count in ((16, 2), (8, 6))
    ]
)
# The network gives centre, size, two eyes, nose, mouth and two ears. All but the size are relative to the anchor.
_IS_POSITION = np.array([1, 0, 1, 1, 1, 1, 1, 1])[:, None]
_FIVE_POINTS = np.array(
    [
        [0, 0, 1, 0, 0, 0, 0, 0],
        [0, 0, 0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 1, 0, 0, 0],
        [0, 0, 0.4, -0.4, 0, 1, 0, 0],
        [0, 0, -0.4, 0.4, 0, 1, 0, 0],
    ]
)
_CANDIDATES = 64


def detect_faces(frame: Sampler, network: bytes) -> Detections:
    longer = frame.size.max()
    windows = _windows(frame.size, longer)

    def look(index: Tensor) -> tuple[Tensor, list[Tensor]]:
        window = windows[index]
        center, side = window[:2], window[2]
        crop = frame.crop(Region(center, side * [1, 1]), SIDE, supersample=2, black_outside=True)
        offsets, logits = run_tflite(network, crop * (2 / 255) - 1)
        logits, best = op.top_k(logits.reshape(-1), np.array([_CANDIDATES]))
        anchors = (const(_ANCHORS - 0.5)[best] * side + center)[:, None] * _IS_POSITION
        shapes = offsets.reshape(-1, 8, 2)[best] * (side / SIDE) + anchors
        sizeable = ((logits > 0) & (shapes[:, 1, 0] > longer * SIZEABLE)).any()
        return (index > 0) | ~sizeable, [shapes, op.sigmoid(logits)]

    shapes, confidences = scan_while(length(windows), look)
    shapes, confidences = _merge(shapes.reshape(-1, 8, 2), confidences.reshape(-1))
    centers, sizes = shapes[:, 0], shapes[:, 1]
    return Detections(concat([centers - sizes * 0.5, sizes], 1), confidences, _FIVE_POINTS @ shapes)


def _windows(size: Tensor, longer: Tensor) -> Tensor:
    """(10, 3): the centre and side of the whole frame, then of 3×3 overlapping tiles."""
    places = np.array([[0, 0], *((x, y) for y in (0, -0.5, 0.5) for x in (0, -0.5, 0.5))])
    centers = size * 0.5 + (size - longer * TILE).clip(0) * places
    return concat([centers, longer * np.array([[1]] + [[TILE]] * 9)], 1)


def _merge(shapes: Tensor, confidences: Tensor) -> tuple[Tensor, Tensor]:
    """Weighted suppression: each face is the mean of the candidates that overlap its best one, by confidence."""
    half = shapes[:, 1] * 0.5
    low, high = shapes[:, 0] - half, shapes[:, 0] + half
    limits = (np.array([MAX_FACES]), np.array([SAME_FACE_OVERLAP], np.float32), np.array([0.5], np.float32))
    kept = op.non_max_suppression(concat([low, high], 1)[None], confidences[None, None], *limits)
    # The first candidate is always added, with no confidence, so that no tensor is empty.
    kept = concat([[0], kept.reshape(-1, 3)[:, 2]])
    shared = (minimum(high[kept][:, None], high) - maximum(low[kept][:, None], low)).clip(0)
    overlap, areas = shared[..., 0] * shared[..., 1], half[:, 0] * half[:, 1] * 4
    is_same = overlap > (areas[kept][:, None] + areas - overlap) * SAME_FACE_OVERLAP
    weights = (is_same & (confidences > 0.5)).astype(np.float32) * confidences
    merged = (weights @ shapes.reshape(-1, 16)) / weights.sum(1, keepdims=True).clip(1e-6)
    return merged.reshape(-1, 8, 2), concat([[0], confidences[kept][1:]])
