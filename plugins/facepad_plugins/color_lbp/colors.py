"""The two colour spaces as MATLAB defines them, from RGB (3, N) in whole numbers. OpenCV's 8-bit forms differ."""

import numpy as np

from facepad.plugin import Tensor, concat, maximum, minimum, op

_TO_YCBCR = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112.0], [112.0, -93.786, -18.214]]) / 255


def hsv(rgb: Tensor) -> Tensor:
    """Unrounded, in 0..1.

    Each is one division of exact integers, so equal colours' ratios stay equal on every platform.
    """
    red, green, blue = op.split(rgb, outputs_count=3)
    value = maximum(red, green, blue)
    chroma = value - minimum(red, green, blue)
    # Masks in 0 and 1, because Where is several times slower than arithmetic.
    not_red, not_green = (value - red).clip(0, 1), (value - green).clip(0, 1)
    turn = chroma * 6
    from_red = green - blue + turn * (blue - green).clip(0, 1)
    from_green, from_blue = blue - red + chroma * 2, red - green + chroma * 4
    sixths = from_red + not_red * (from_green - from_red + not_green * (from_blue - from_green))
    return concat([sixths / turn.clip(1), chroma / value.clip(1), value * (1 / 256)])


def ycbcr(rgb: Tensor) -> Tensor:
    """BT.601 in studio range, rounded to 8 bits, over 256."""
    return op.floor(_TO_YCBCR @ rgb + np.array([[16.5], [128.5], [128.5]])) * (1 / 256)
