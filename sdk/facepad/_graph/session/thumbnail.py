"""A thumbnail of the face, by which a session tells that it has not moved, or that it has become another."""

import numpy as np

from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, op

_SIDE = 12
SIZE = 3 * _SIDE**2

STEADY = 0.07
"""A difference under this is a movement of no more than a few hundredths of the face's width."""
NEAR = 0.3
"""And under this, of about a tenth."""


def of_face(frame: Sampler, box: Tensor) -> Tensor:
    """(SIZE,). Logarithms, so that a change counts the same on dark skin and on light."""
    return op.log(frame.crop(Region.around(box, 0.8), _SIDE, supersample=3) + 20).reshape(SIZE)


def fingerprint(frame: Sampler) -> Tensor:
    """A number that stays the same only when the frame is repeated. Its sum is of whole numbers, and so exact."""
    samples = op.round(frame.crop(Region(frame.size * 0.5, frame.size), 20)).reshape(-1)
    return (samples * (np.arange(samples.shape[0]) % 53 + 1)).sum()


def difference(one: Tensor, other: Tensor) -> Tensor:
    return (one - other).norm() * (1 / np.sqrt(SIZE))


def could_change_by(elapsed_ms: Tensor) -> Tensor:
    """The largest difference between a moving face and itself."""
    return (0.07 + elapsed_ms * 0.0011).clip(0, 0.25)
