"""Small pieces of linear algebra and filtering, which ONNX has no operator for."""

import numpy as np
from numpy.typing import ArrayLike

from facepad.plugin import Floats, Tensor, const, op


def stored(values: ArrayLike) -> Tensor:
    """A constant that takes half the room in the model file."""
    return const(values, np.float16).astype(np.float32)


def unit(vectors: Tensor, axis: int = 0) -> Tensor:
    return vectors / (vectors.norm(axis, keepdims=True) + 1e-9)


def cross(a: Tensor, b: Tensor) -> Tensor:
    """(3, ...), (3, ...) -> (3, ...)."""
    return (a * b[[1, 2, 0]] - a[[1, 2, 0]] * b)[[1, 2, 0]]


def least_squares(basis: Tensor, targets: Tensor, doublings: int) -> Tensor:
    """The x (K, M) for which xᵀ·basis is nearest to the targets: (K, T), (M, T).

    It takes 2 ** doublings steps of gradient descent from zero, by squaring. Stopping there damps what the data
    leaves open, and no singular system can make it divide by zero.
    """
    size = (basis * basis).sum() + 1e-9
    remaining = np.eye(basis.shape[0]) - op.gemm(basis, basis, transB=1) / size
    solution = op.gemm(basis, targets, transB=1) / size
    for _ in range(doublings):
        solution, remaining = op.gemm(remaining, solution, solution), remaining @ remaining
    return solution


def gaussian(size: int, sigma: float, outputs: int | None = None) -> Floats:
    """(outputs, size): the matrix that blurs a line, and resamples it."""
    centres = (np.arange(outputs or size) + 0.5) * size / (outputs or size) - 0.5
    weights = np.exp(-0.5 * ((centres[:, None] - np.arange(size)) / sigma) ** 2)
    weights[weights < 1e-3] = 0  # products of tiny numbers are slow
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def blur(pictures: Tensor, sigma: float, side: int | None = None) -> Tensor:
    """(..., S, S) -> (..., side, side), with `sigma` in the input's pixels."""
    matrix = stored(gaussian(pictures.shape[-1], sigma, side))
    return matrix @ (pictures @ matrix.transpose())


def enlarge(pictures: Tensor) -> Tensor:
    """(..., S, S) -> (..., 2S, 2S), bilinearly."""
    size = pictures.shape[-1]
    places = ((np.arange(2 * size) - 0.5) / 2).clip(0, size - 1)
    matrix = stored((1 - abs(places[:, None] - np.arange(size))).clip(0))
    return matrix @ (pictures @ matrix.transpose())


def slopes(pictures: Tensor) -> tuple[Tensor, Tensor]:
    """(..., S, S) -> its central differences across, and down."""
    matrix = stored(np.gradient(np.eye(pictures.shape[-1]), axis=0))
    return pictures @ matrix.transpose(), matrix @ pictures
