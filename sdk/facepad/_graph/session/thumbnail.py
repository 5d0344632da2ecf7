"""A thumbnail of the face, by which a session tells that it has not moved, or that it has become another."""

import numpy as np

from facepad._graph.ops.algebra import least_squares
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, op, stack

_SIDE = 12
SIZE = 3 * _SIDE**2

_SCALE = 0.8
_SAME = 0.07
"""A difference under this is a movement of no more than a few hundredths of the face's width."""


def of_face(frame: Sampler, box: Tensor) -> Tensor:
    """(SIZE,). Logarithms, so that a change counts the same on dark skin and on light."""
    return op.log(frame.crop(Region.around(box, _SCALE), _SIDE, supersample=3) + 20).reshape(SIZE)


def follow(frame: Sampler, box: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The face's shift from `box` in pixels, its thumbnail there, and whether that shift is all that has changed."""
    now, slope = of_face(frame, box), np.gradient(np.eye(_SIDE), axis=0)
    middle = ((now + earlier) * 0.5).reshape(3, _SIDE, _SIDE)
    slopes = stack([middle @ slope.T, slope @ middle]).reshape(2, SIZE)
    cells = least_squares(slopes, (earlier - now)[None], 4)
    moved = now + (cells @ slopes).reshape(SIZE)
    return cells.reshape(2) * box[2:] * (_SCALE / _SIDE), moved, difference(moved, earlier) < _SAME


def fingerprint(frame: Sampler) -> Tensor:
    """A number that stays the same only when the frame is repeated. Its sum is of whole numbers, and so exact."""
    samples = op.round(frame.crop(Region(frame.size * 0.5, frame.size), 20)).reshape(-1)
    return (samples * (np.arange(samples.shape[0]) % 53 + 1)).sum()


def difference(one: Tensor, other: Tensor) -> Tensor:
    return (one - other).norm() * (1 / np.sqrt(SIZE))


def could_change_by(elapsed_ms: Tensor) -> Tensor:
    """The largest difference between a moving face and itself."""
    return (_SAME + elapsed_ms * 0.0011).clip(0, 0.25)
