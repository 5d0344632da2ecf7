"""BlazeFace, short range: one look at the whole frame, then closer ones if a face half the largest could be missed."""

import numpy as np

from facepad.plugin import (
    Detections,
    Region,
    Sampler,
    Tensor,
    branch,
    concat,
    const,
    maximum,
    minimum,
    op,
    scan_while,
    stack,
    where,
)
from facepad_plugins.mediapipe_face.crops import on_mediapipe_grid
from facepad_plugins.mediapipe_face.tflite_graph import run_tflite

SIDE = 128
MAX_FACES = 8
SAME_FACE_OVERLAP = 0.3
SMALLEST = 0.11
"""The narrowest face that one look finds, as a share of that look's side."""
CLOSEST = 0.45
"""The side of the closest look, as a share of the frame's longer side."""
TRIMMED_UP_TO = 1280
"""Cutting off the letterbox saves a quarter of the work. In larger frames it would move the mesh by over a pixel."""
SURE_UPRIGHT, TURNED_MARGIN = 0.88, 0.07
"""With no face this sure, the frame is also looked at upside down, and that must be surer by the margin."""
_FIRST, _TURNED = 0, -1

# For each of the two output grids: its anchors (1, count × 2, cells, cells), from the middle of the look.
_ANCHORS = [
    np.tile((np.mgrid[:cells, :cells][::-1] + 0.5) / cells - 0.5, (1, count, 1, 1))
    for cells, count in ((16, 2), (8, 6))
]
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
    overlap = longer * SMALLEST

    def grid(side: Tensor) -> Tensor:
        return op.ceil((frame.size - overlap) / (side - overlap) - 1e-3).clip(1)

    def look(_: Tensor, plan: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """`plan` is the side of the closer looks, and this look's number: a tile's from 1, or `_FIRST` or `_TURNED`."""
        closer, number = plan
        is_overview, is_turned = number < 1, number.equals(_TURNED)
        side = where(is_overview, longer, closer)
        center = _tile_center(frame.size, side, grid(side), (number - 1).clip(0))
        region = on_mediapipe_grid(Region(center, side * [1, 1]), SIDE)
        # Camera sizes are multiples of 128, so each sample falls on one pixel and there is nothing to blend.
        blends = is_overview & (op.mod(side, const(float(SIDE)), fmod=1) > 0)
        crop = branch(blends, *(frame.crop(region, SIDE, bilinear=b, black_outside=True) for b in (True, False)))
        margins = where((side * 0.75 >= frame.size) & (side <= TRIMMED_UP_TO), 1 / 8, 0)
        image = _trimmed(crop, margins) * (2 / 255) - 1
        offsets, logits = run_tflite(network, branch(is_turned, image[:, :, ::-1, ::-1], image))
        anchors = concat([_trimmed(const(grid), margins).transpose(0, 2, 3, 1).reshape(-1, 2) for grid in _ANCHORS])
        logits, best = op.top_k(logits.reshape(-1), np.array([_CANDIDATES]))
        signs = where(is_turned, const(1.0 - 2 * _IS_POSITION), 1)
        shapes = (
            offsets.reshape(-1, 8, 2)[best] * (side / SIDE) + (anchors[best] * side)[:, None] * _IS_POSITION
        ) * signs
        shapes += center * _IS_POSITION
        widths = shapes[:, 1, 0]
        # A closer look cuts larger faces in two, and the first look has found those.
        is_face = ((logits > 0) & (is_overview | (widths < overlap * 1.5))).astype(np.float32)
        confidences = op.sigmoid(logits) * is_face

        is_first = number.equals(_FIRST)
        closer = where(is_first, maximum((widths * is_face).max() * (0.5 / SMALLEST), longer * CLOSEST), closer)
        turns = is_first & (confidences.max() < SURE_UPRIGHT)
        following = where(turns, _TURNED, maximum(number + 1, 1))
        goes_on = turns | ((closer < longer) & (following <= op.reduce_prod(grid(closer), keepdims=0)))
        return goes_on, stack([closer, following]), [shapes, confidences, is_turned]

    shapes, confidences, is_turned = scan_while(11, stack([longer, _FIRST]), look)
    # An upside-down face is also found upright, but less surely, so only the surer way up is kept.
    surest = confidences.max(1)
    is_upside_down = where(is_turned, surest, 0).max() > where(is_turned, 0, surest).max().clip(0.72) + TURNED_MARGIN
    confidences = where(is_turned.equals(is_upside_down)[:, None], confidences, 0)
    shapes, confidences = _merge(shapes.reshape(-1, 8, 2), confidences.reshape(-1))
    centers, sizes = shapes[:, 0], shapes[:, 1]
    return Detections(concat([centers - sizes * 0.5, sizes], 1), confidences, _FIVE_POINTS @ shapes)


def _trimmed(image: Tensor, margins: Tensor) -> Tensor:
    """(1, C, S, S), without the shares `margins` (across, down) of it at each end."""
    side = image.shape[-1]
    starts = (margins * side).astype(np.int64)
    return op.slice(image, starts, side - starts, np.array([3, 2]))


def _tile_center(size: Tensor, side: Tensor, grid: Tensor, number: Tensor) -> Tensor:
    row = op.floor((number + 0.5) / grid[0])
    place = (stack([number - row * grid[0], row]) - (grid - 1) * 0.5) / (grid - 1).clip(1)
    return size * 0.5 + (size - side).clip(0) * place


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
