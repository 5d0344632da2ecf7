"""The two colour spaces as MATLAB defines them, from RGB (3, N) in whole numbers. OpenCV's 8-bit forms differ."""

import numpy as np

from facepad.plugin import Tensor, concat, maximum, minimum, op

_TO_YCBCR = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112.0], [112.0, -93.786, -18.214]]) / 255


def hsv(rgb: Tensor) -> Tensor:
    """Unrounded, in 0..1 for H and S and 0..255 for V: LBP sees only the order within a plane.

    Each is one division of exact integers, so equal colours' ratios stay equal on every platform.
    """
    red, green, blue = rgb[:1], rgb[1:2], rgb[2:]
    value = maximum(red, green, blue)
    chroma = value - minimum(red, green, blue)
    # Masks in 0 and 1, because Where is several times slower than arithmetic.
    not_red, not_green = (value - red).clip(0, 1), (value - green).clip(0, 1)
    from_red = green - blue + chroma * (blue - green).clip(0, 1) * 6
    from_green, from_blue = blue - red + chroma * 2, red - green + chroma * 4
    sixths = from_red + not_red * (from_green - from_red + not_green * (from_blue - from_green))
    return concat([sixths / (chroma * 6).clip(1), chroma / value.clip(1), value])


def ycbcr(rgb: Tensor) -> Tensor:
    """BT.601 in studio range, rounded to 8 bits."""
    return op.floor(_TO_YCBCR @ rgb + np.array([[16.5], [128.5], [128.5]]))
