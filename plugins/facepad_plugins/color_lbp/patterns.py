"""Uniform local binary patterns, with 8 neighbours at radius 1."""

import numpy as np

from facepad.plugin import Floats, Tensor, const, op

BINS = 59
TIE = 1e-6
"""A neighbour no more than this below the centre counts as equal to it, so that rounding does not break true ties."""


def uniform_histograms(planes: Tensor) -> Tensor:
    """(P, H, W) -> (P, 59), without the border: the 58 uniform codes in rising order, then one bin for the rest."""
    count, height, width = planes.shape
    inner = (height - 2) * (width - 2)
    flat = planes.reshape(count, -1)
    span = (height - 2) * width - 2

    def shifted(down: int, right: int) -> Tensor:
        start = (1 + down) * width + 1 + right
        return flat[:, start : start + span]

    center = shifted(0, 0)
    rise = {
        (down, right): shifted(down, right) - center for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right
    }
    codes = None
    for bit, (down, right) in enumerate([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]):
        difference = rise[down, right]
        if down and right:  # bilinear, divided by the corner's weight of one half
            difference = difference + (rise[down, 0] + rise[0, right]) * (np.sqrt(2) - 1)
        value = (difference >= -TIE).astype(np.float32) * 2**bit
        codes = value if codes is None else codes + value
    assert codes is not None
    is_inner = np.tile(np.arange(span) % width < width - 2, (count, 1))
    counts = op.scatter_elements(
        const(np.zeros((count, 256))), codes.astype(np.int32), const(is_inner, np.float32), axis=1, reduction="add"
    )
    return (counts @ _bin_of_each_code()) / inner


def _bin_of_each_code() -> Floats:
    """(256, 59), one-hot."""
    uniform = [code for code in range(256) if (code ^ (code >> 1 | (code & 1) << 7)).bit_count() <= 2]
    return np.eye(BINS, dtype=np.float32)[[uniform.index(code) if code in uniform else -1 for code in range(256)]]
