"""BlazeFace, short range: an overview, tiles if a face half the largest could be missed, and close-ups if in doubt."""

import math
from typing import NamedTuple, Self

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
CLOSEST = 0.43
"""The side of the smallest tile, as a share of the frame's longer side."""
TRIMMED_UP_TO = 1280
"""Cutting off the letterbox saves a quarter of the work. In larger frames it would move the mesh by over a pixel."""
CLOSE_UP_SIDE = 1.8
"""In widths of the candidate."""
SURE, SURE_IF_SMALL, SMALL = 2.0, 2.5, 0.16
"""Logits that a face seldom reaches the wrong way up, and the share of the longer side under which one is small."""
FAINTEST, FAINTEST_SECOND, CONFIRMED = -3.0, -1.2, 1.1
"""The logits that earn the surest candidate and the next a close-up, and that there make a face of either."""
TURNED_MARGIN = 0.3
"""A close-up that is not upright must be surer by this many logits."""
_LEVEL = math.cos(math.radians(45))
_OVERVIEW, _CLOSE_UP, _SECOND_FACE, _MOST_LOOKS = 0, -1, -5, 15
_CANDIDATES, _KEPT, _NOTHING = 64, 96, -20.0
_SEARCH_SHAPES = (), (), (8, 2), (2,), (_KEPT, 8, 2), (_KEPT,)

# For each of the two output grids: its anchors (1, count × 2, cells, cells), from the middle of the look.
_ANCHORS = [
    np.tile((np.mgrid[:cells, :cells][::-1] + 0.5) / cells - 0.5, (1, count, 1, 1))
    for cells, count in ((16, 2), (8, 6))
]
# The network gives centre, size, two eyes, nose, mouth and two ears. All but the size are relative to the anchor.
_IS_POSITION = np.arange(8)[:, None] != 1
_FIVE_POINTS = np.array(
    [
        [0, 0, 1, 0, 0, 0, 0, 0],
        [0, 0, 0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 1, 0, 0, 0],
        [0, 0, 0.4, -0.4, 0, 1, 0, 0],
        [0, 0, -0.4, 0.4, 0, 1, 0, 0],
    ]
)


class _Search(NamedTuple):
    """What one look hands to the next."""

    number: Tensor
    """The look's: `_OVERVIEW`, a tile's from 1, or a close-up's from `_CLOSE_UP` down to `_SECOND_FACE`."""
    tile_side: Tensor
    target: Tensor
    """(8, 2): the shape that close-ups look at."""
    direction: Tensor
    shapes: Tensor
    logits: Tensor
    """Of the best candidates so far, from the surest down."""

    def packed(self) -> Tensor:
        return concat([part.reshape(-1) for part in self]).reshape(sum(map(math.prod, _SEARCH_SHAPES)))

    @classmethod
    def unpacked(cls, numbers: Tensor) -> Self:
        parts = op.split(numbers, np.array([math.prod(shape) for shape in _SEARCH_SHAPES]), outputs_count=6)
        return cls(*(part.reshape(*shape) for part, shape in zip(parts, _SEARCH_SHAPES, strict=True)))


def detect_faces(frame: Sampler, network: bytes) -> Detections:
    def step(_: Tensor, state: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        search = _Search.unpacked(state)
        found = _look(frame, network, search)
        search = branch(search.number < 0, _after_close_up(search, *found), _after_tile(frame, search, *found))
        goes_on, search = _next_look(frame, search, found[1][0])
        return goes_on, search.packed(), [search.shapes, search.logits]

    blank = _Search(*(const(np.zeros(shape)) for shape in _SEARCH_SHAPES))
    start = blank._replace(tile_side=frame.size.max(), logits=blank.logits + _NOTHING)
    shapes, logits = (stacked[-1] for stacked in scan_while(_MOST_LOOKS, start.packed(), step))
    shapes, confidences = _merge(shapes, op.sigmoid(logits))
    centers, sizes = shapes[:, 0], shapes[:, 1]
    return Detections(concat([centers - sizes * 0.5, sizes], 1), confidences, _FIVE_POINTS @ shapes)


def _look(frame: Sampler, network: bytes, search: _Search) -> tuple[Tensor, Tensor]:
    """The shapes (N, 8, 2) and logits (N,) of one look's best candidates."""
    is_close_up, side = search.number < 0, search.tile_side
    center = _tile_center(frame.size, side, _grid(frame, side), (search.number - 1).clip(0))
    tile = on_mediapipe_grid(Region(center, side * [1, 1]), SIDE)
    # Camera sizes are multiples of 128, so each sample falls on one pixel and there is nothing to blend.
    blends = search.number.equals(_OVERVIEW) & (op.mod(side, const(float(SIDE)), fmod=1) > 0)
    crop = branch(blends, *(frame.crop(tile, SIDE, bilinear=b, black_outside=True) for b in (True, False)))
    margins = where((side * 0.75 >= frame.size) & (side <= TRIMMED_UP_TO), 1 / 8, 0)
    close_up = Region(search.target[0], search.target[1] * CLOSE_UP_SIDE, search.direction)
    crop, margins, view = branch(
        is_close_up,
        (frame.crop(close_up, SIDE, bilinear=True, black_outside=True), const([0.0, 0.0]), close_up),
        (crop, margins, Region(center, tile.size, const([1.0, 0.0]))),
    )
    offsets, logits = run_tflite(network, _trimmed(crop, margins) * (2 / 255) - 1)
    anchors = concat([_trimmed(const(grid), margins).transpose(0, 2, 3, 1).reshape(-1, 2) for grid in _ANCHORS])
    logits, best = op.top_k(logits.reshape(-1), np.array([_CANDIDATES]))
    shapes = offsets.reshape(-1, 8, 2)[best] * (1 / SIDE)
    placed = view.to_frame(shapes + anchors[best][:, None] + 0.5)
    return where(const(_IS_POSITION), placed, shapes * view.size), logits


def _after_tile(frame: Sampler, search: _Search, shapes: Tensor, logits: Tensor) -> _Search:
    is_overview, longer, widths = search.number.equals(_OVERVIEW), frame.size.max(), shapes[:, 1, 0]
    wanted = maximum(where(logits > 0, widths, 0).max() * (0.5 / SMALLEST), longer * CLOSEST)
    # A tile cuts larger faces in two, and the overview has found those.
    logits = where(is_overview | (widths < longer * (SMALLEST * 1.5)), logits, _NOTHING)
    return _with(search._replace(tile_side=where(is_overview, wanted, search.tile_side)), shapes, logits)


def _after_close_up(search: _Search, shapes: Tensor, logits: Tensor) -> _Search:
    """Its candidates take the place of the earlier ones there, if they are surer."""
    logits = where(
        _is_at(search.target, shapes), logits - where(search.direction[0] < _LEVEL, TURNED_MARGIN, 0), _NOTHING
    )
    were_there = _is_at(search.target, search.shapes)
    before = where(were_there, search.logits, _NOTHING).max()
    is_surer = logits.max() > where(before > 0, before, CONFIRMED)
    search = search._replace(logits=where(were_there & is_surer, _NOTHING, search.logits))
    return _with(search, shapes, where(is_surer, logits, _NOTHING))


def _with(search: _Search, shapes: Tensor, logits: Tensor) -> _Search:
    logits, best = op.top_k(concat([search.logits, logits]), np.array([_KEPT]))
    return search._replace(shapes=concat([search.shapes, shapes])[best], logits=logits)


def _next_look(frame: Sampler, search: _Search, last_logit: Tensor) -> tuple[Tensor, _Search]:
    """Tiles, then the surest candidate each way up until it is sure, then the next candidate that way up."""
    number, longer, first, logit = search.number, frame.size.max(), search.shapes[0], search.logits[0]
    across = first[3] - first[2] + [1e-3, 0]
    direction, is_searching = across / across.norm(), number >= 0
    tiles = op.reduce_prod(_grid(frame, search.tile_side), keepdims=0)
    to_tile = is_searching & (search.tile_side < longer) & (number < tiles)
    is_sure = (logit >= where(first[1, 0] < longer * SMALL, SURE_IF_SMALL, SURE)) & (direction[0] >= _LEVEL)
    to_close_up = is_searching & ~is_sure & (logit > FAINTEST)
    to_turn = ~is_searching & (number > _SECOND_FACE + 1) & (last_logit < SURE) & (maximum(last_logit, logit) > -1)

    is_other = ~_is_at(first, search.shapes) & ((search.shapes[:, 1, 0] > first[1, 0] * 0.45) | (logit <= 0))
    others = where(is_other, search.logits, _NOTHING)
    to_second = (number > _SECOND_FACE) & (others.max() > FAINTEST_SECOND)
    turned = search.direction @ where(number.equals(_CLOSE_UP - 1), const([[0.0, 1.0], [-1.0, 0.0]]), -np.eye(2))
    return to_tile | to_close_up | to_turn | to_second, search._replace(
        number=where(to_tile, number + 1, where(to_close_up, _CLOSE_UP, where(to_turn, number - 1, _SECOND_FACE))),
        target=where(to_close_up, first, where(to_turn, search.target, search.shapes[others.argmax()])),
        direction=where(to_turn, turned, direction),
    )


def _is_at(target: Tensor, shapes: Tensor) -> Tensor:
    return abs(shapes[:, 0] - target[0]).max(1) < target[1, 0] * 0.5


def _grid(frame: Sampler, side: Tensor) -> Tensor:
    overlap = frame.size.max() * SMALLEST
    return op.ceil((frame.size - overlap) / (side - overlap) - 1e-3).clip(1)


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
