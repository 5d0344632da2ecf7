"""Linear algebra that ONNX has no operator for."""

import numpy as np

from facepad._graph.ops.tensor import Tensor, op


def least_squares(basis: Tensor, targets: Tensor, doublings: int) -> Tensor:
    """Return the x (M, K) for which x · `basis` (K, T) is nearest to the `targets` (M, T).

    It takes 2 ** `doublings` steps of gradient descent from zero, by squaring. Stopping there damps what the data
    leaves open, and no singular system can make it divide by zero.
    """
    scaled = basis / (op.reduce_sum_square(basis) + 1e-9)
    remaining = op.gemm(scaled, basis, np.eye(basis.shape[0]), alpha=-1.0, transB=1)
    solution = op.gemm(targets, scaled, transB=1)
    for _ in range(doublings):
        solution, remaining = op.gemm(solution, remaining, solution), remaining @ remaining
    return solution
