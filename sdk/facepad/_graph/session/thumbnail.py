"""A thumbnail of the face, by which a session tells that it has not moved, or that it has become another."""

import numpy as np

from facepad._graph.ops.algebra import least_squares
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, op, stack

_SIDE = 12
SIZE = 3 * _SIDE**2

_SCALE = 0.8
_SHIFTED = 0.05
"""What a shift leaves unexplained is under this for one face, and over it for two."""
_BLUR = np.array([np.convolve(np.pad(row, 1, "edge"), [0.25, 0.5, 0.25], "valid") for row in np.eye(_SIDE)]).T


def of_face(frame: Sampler, box: Tensor) -> Tensor:
    """(SIZE,). Logarithms, so that a change counts the same on dark skin and on light."""
    return op.log(frame.crop(Region.around(box, _SCALE), _SIDE, supersample=3) + 20).reshape(SIZE)


def follow(earlier: Tensor, later: Tensor) -> tuple[Tensor, Tensor]:
    """The shift between two thumbnails of one box, in its widths, and whether nothing else has changed."""
    middle, change = (part.reshape(3, _SIDE, _SIDE) for part in ((earlier + later) * 0.5, earlier - later))
    slope = np.gradient((_BLUR + 2 * np.eye(_SIDE)) / 3, axis=0)  # a central difference blurs too
    slopes = stack([_BLUR @ middle @ slope.T, slope @ middle @ _BLUR.T]).reshape(2, SIZE)
    change = (_BLUR @ change @ _BLUR.T).reshape(1, SIZE)
    cells = least_squares(slopes, change, 4)
    return cells.reshape(2) * (_SCALE / _SIDE), difference(cells @ slopes, change) < _SHIFTED


def fingerprint(frame: Sampler) -> Tensor:
    """A number that stays the same only when the frame is repeated. Its sum is of whole numbers, and so exact."""
    samples = op.round(frame.crop(Region(frame.size * 0.5, frame.size), 20)).reshape(-1)
    return (samples * (np.arange(samples.shape[0]) % 53 + 1)).sum()


def difference(one: Tensor, other: Tensor) -> Tensor:
    return (one - other).norm() * (1 / np.sqrt(SIZE))


def could_change_by(elapsed_ms: Tensor) -> Tensor:
    """The largest difference between a moving face and itself."""
    return (0.07 + elapsed_ms * 0.0011).clip(0, 0.25)
