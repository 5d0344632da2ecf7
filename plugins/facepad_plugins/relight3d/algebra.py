"""Small pieces of linear algebra and filtering, which ONNX has no operator for."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from facepad.plugin import Tensor, const


def stored(values: ArrayLike) -> Tensor:
    """A constant that takes half the room in the model file."""
    return const(values, np.float16).astype(np.float32)


def unit(vectors: Tensor, axis: int = 0) -> Tensor:
    return vectors / (vectors.norm(axis, keepdims=True) + 1e-9)


def cross(a: Tensor, b: Tensor) -> Tensor:
    """(3, ...), (3, ...) -> (3, ...)."""
    return (a * b[[1, 2, 0]] - a[[1, 2, 0]] * b)[[1, 2, 0]]


def blur(pictures: Tensor, sigma: float, side: int | None = None) -> Tensor:
    """(..., S, S) -> (..., side, side), with `sigma` in the input's pixels."""
    down, across = _gaussian(pictures.shape[-1], sigma, side or pictures.shape[-1])
    return down @ (pictures @ across)


def enlarge(pictures: Tensor) -> Tensor:
    """(..., S, S) -> (..., 2S, 2S), bilinearly."""
    down, across = _doubling(pictures.shape[-1])
    return down @ (pictures @ across)


def slopes(pictures: Tensor) -> tuple[Tensor, Tensor]:
    """(..., S, S) -> its central differences across, and down."""
    down, across = _differences(pictures.shape[-1])
    return pictures @ across, down @ pictures


# A filter is a matrix on each side of the picture. They are cached, so that each is in a graph once.


@cache
def _gaussian(size: int, sigma: float, outputs: int) -> tuple[Tensor, Tensor]:
    centers = (np.arange(outputs) + 0.5) * size / outputs - 0.5
    weights = np.exp(-0.5 * ((centers[:, None] - np.arange(size)) / sigma) ** 2)
    weights[weights < 1e-3] = 0  # products of tiny numbers are slow
    return _both_sides(weights / weights.sum(1, keepdims=True))


@cache
def _doubling(size: int) -> tuple[Tensor, Tensor]:
    places = ((np.arange(2 * size) - 0.5) / 2).clip(0, size - 1)
    return _both_sides((1 - abs(places[:, None] - np.arange(size))).clip(0))


@cache
def _differences(size: int) -> tuple[Tensor, Tensor]:
    return _both_sides(np.gradient(np.eye(size), axis=0))


def _both_sides(weights: ArrayLike) -> tuple[Tensor, Tensor]:
    matrix = stored(weights)
    return matrix, matrix.transpose()
