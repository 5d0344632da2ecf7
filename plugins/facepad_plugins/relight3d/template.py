"""A template's bytes: a short vector, the shape, the albedo, and how well each part of it was seen."""

import itertools
from typing import NamedTuple, Self

import numpy as np

from facepad.plugin import Tensor, concat, op
from facepad_plugins.relight3d.face_model import GRID, SIDE, SUMMARY_SIDE, VERTICES

SHORTLIST_BYTES = SUMMARY_SIDE**2
_SIZES = [SHORTLIST_BYTES, 2 * 3 * VERTICES, SIDE * SIDE, GRID * GRID]
TEMPLATE_BYTES = sum(_SIZES)
_SHAPE_STEPS, _ALBEDO_STEPS = 2**14, 128


class Template(NamedTuple):
    shape: Tensor
    """(3, VERTICES), within ±2."""
    albedo: Tensor
    """(SIDE, SIDE), where the average face has 1; up to 2."""
    seen: Tensor
    """(GRID, GRID) in 0..1."""

    def pack(self, summary: Tensor) -> Tensor:
        """`summary` (SHORTLIST_BYTES,) may have any scale."""
        shape = ((self.shape + 2) * (_SHAPE_STEPS / 256)).reshape(-1)
        whole = op.floor(shape)
        summary = summary * (127 / (abs(summary).max() + 1e-9)) + 128
        parts = [summary, whole, (shape - whole) * 256, self.albedo.reshape(-1) * _ALBEDO_STEPS]
        return op.round(concat([*parts, self.seen.reshape(-1) * 255])).clip(0, 255).astype(np.uint8)

    @classmethod
    def unpack(cls, content: Tensor) -> Self:
        values = content.reshape(TEMPLATE_BYTES).astype(np.float32)
        shape, albedo, seen = (values[start:end] for start, end in itertools.pairwise(itertools.accumulate(_SIZES)))
        return cls(
            (np.array([256, 1]) / _SHAPE_STEPS @ shape.reshape(2, -1)).reshape(3, VERTICES) - 2,
            albedo.reshape(SIDE, SIDE) * (1 / _ALBEDO_STEPS),
            seen.reshape(GRID, GRID) * (1 / 255),
        )
