"""Uniform local binary patterns, with 8 neighbours at radius 1."""

import numpy as np
from numpy.typing import NDArray

from facepad.plugin import Floats, Tensor, op

BINS = 59
TIE = 1e-6
"""A neighbour no more than this below the centre counts as equal to it, so that rounding does not break true ties."""
_STEEPNESS = 2.0**60


def uniform_histograms(planes: Tensor) -> Tensor:
    """(P, H, W) in 0..1 -> (P, 59), without the border: the 58 uniform codes in rising order, then all the rest."""
    count, height, width = planes.shape
    inner = (height - 2) * (width - 2)
    # So steep that clipping makes a step, which ONNX Runtime fuses with the convolution.
    bits = op.conv(planes[:, None], _rises() * _STEEPNESS, np.full(8, TIE * _STEEPNESS)).clip(0, 1)
    codes = op.conv(bits, 2.0 ** np.arange(8).reshape(1, 8, 1, 1)).astype(np.int32).reshape(count, inner)
    zeros, ones = np.zeros((count, 256), np.int32), np.ones((count, inner), np.int32)
    counts = op.scatter_elements(zeros, codes, ones, axis=1, reduction="add")
    return counts.astype(np.float32) @ (_bin_of_each_code() / inner)


def _rises() -> NDArray[np.float64]:
    """(8, 1, 3, 3): each neighbour minus the centre, anticlockwise from the right. Diagonal ones are bilinear."""
    angles = np.arange(8) * np.pi / 4
    down, right = (
        (1 - abs(np.arange(-1, 2) - offset.round(9)[:, None])).clip(0) for offset in (-np.sin(angles), np.cos(angles))
    )
    kernels = down[:, :, None] * right[:, None, :]
    kernels[:, 1, 1] -= 1
    return kernels[:, None]


def _bin_of_each_code() -> Floats:
    """(256, 59), one-hot."""
    uniform = [code for code in range(256) if (code ^ (code >> 1 | (code & 1) << 7)).bit_count() <= 2]
    return np.eye(BINS, dtype=np.float32)[[uniform.index(code) if code in uniform else -1 for code in range(256)]]
