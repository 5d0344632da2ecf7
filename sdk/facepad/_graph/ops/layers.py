"""Network layers, written in the way that ONNX Runtime runs fastest."""

import numpy as np
from numpy.typing import ArrayLike

from facepad._graph.ops.tensor import Tensor, op


def prelu(x: Tensor, slopes: ArrayLike) -> Tensor:
    """Return the PReLU of `x` (N, C, H, W) with `slopes` (C,), as convolutions, which run faster than the operator."""
    kernel = np.asarray(slopes, np.float32).reshape(-1, 1, 1, 1)
    return op.conv(op.relu(op.conv(x, -np.ones_like(kernel), group=len(kernel))), 1 - kernel, group=len(kernel)) + x
