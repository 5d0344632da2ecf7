"""Optical flow between two views of a head, less all that a flat or gently bent picture could show.

Whatever a sheet does, its picture moves by a smooth warp. So one cubic warp is fitted, and each patch is then asked
whether it has moved on its own. Views are (1, SIDE, SIDE), grey, and 0 outside the frame.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facepad._graph.ops.algebra import least_squares
from facepad._graph.ops.compose import scan_while
from facepad._graph.ops.tensor import Tensor, concat, const, minimum, op, stack

SIDE = 64

_TERMS = [(across, down) for across in range(4) for down in range(4 - across)]
_NOISE = 0.03
"""Contrast under this is not raised to the level of the rest, so that bare skin and walls weigh little."""


class Patches(NamedTuple):
    """The maps are (15, 15): patches are 8 pixels wide, and overlap by half."""

    is_textured: Tensor
    """It is in both views, in much the same light, and has detail enough to follow."""
    change: Tensor
    """How much of its texture the warp leaves unexplained: 0 for none, and 2 for unrelated views."""
    mismatch: Tensor
    """The same, once the patch may also shift."""
    shift: Tensor
    """That shift across the patch's edges, in pixels."""
    slack: Tensor
    """(): how far the warp was still off, in pixels. A shift that is no larger may be only that."""
    has_converged: Tensor


def compare(earlier: Tensor, later: Tensor) -> Patches:
    warp, last_step = _align(concat([earlier, later]))
    pictures = concat([earlier, _warped(later, warp)])
    # Both are filtered under one mask, so that their borders cannot differ.
    shown = _eroded((pictures.min(0) >= 0.5).astype(np.float32))
    logs = op.log(pictures + 20) * shown
    detail, texture = _texture(logs, shown)
    inner = _eroded(shown)
    across, down, residual = (part * inner for part in _differences(texture))
    jacobian = _jacobian(across, down)
    correction = (least_squares(jacobian, residual.reshape(1, -1), 12) @ jacobian).reshape(SIDE, SIDE)
    residual -= correction

    in_levels = detail * (pictures + 20)
    contrast = minimum(*(_squared(in_levels @ _slope(SIDE).T) + _squared(_slope(SIDE) @ in_levels)))
    relighting = abs(_blur(logs[1] - logs[0], shown, 4))
    products = [across * across, across * down, down * down, across * residual, down * residual, residual * residual]
    maps = stack([*products, (texture * texture).mean(0) * inner, contrast * inner, relighting, inner])
    xx, xy, yy, xr, yr, rr, energy, contrast, relighting, inner = _pooled(maps, 8, 4)

    # Lucas and Kanade's solution, damped so that an edge does not slide along itself.
    gradient = xx + yy + 1e-3
    xx, yy = xx + gradient * 0.05, yy + gradient * 0.05
    explained = (yy * xr * xr - 2 * xy * xr * yr + xx * yr * yr) / (xx * yy - xy * xy)
    return Patches(
        is_textured=(inner > 0.7) & (energy > 0.2) & (contrast > 9) & (relighting < 0.06),
        change=rr / (energy + 0.05),
        mismatch=(rr - explained) / (energy + 0.05),
        shift=op.sqrt(explained.clip(0) / gradient),
        slack=correction.norm() / (stack([across, down]).norm() + 1e-3),
        has_converged=last_step < 0.15,
    )


def _align(pictures: Tensor) -> list[Tensor]:
    """The warp (2, terms) in half widths, by Gauss-Newton steps at half the size, and the last step in pixels."""
    side, shown = SIDE // 2, _eroded((_pooled((pictures >= 0.5).astype(np.float32), 2, 2) > 0.9).astype(np.float32))
    textures = _texture(op.log(_pooled(pictures, 2, 2) + 20) * shown, shown)[1]

    def improve(index: Tensor, warp: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        later, later_shown = _warped(stack([textures[1], shown[1]]), warp)
        across, down, residual = (part * (shown[0] * later_shown) for part in _differences(stack([textures[0], later])))
        # From far off, the higher terms would bend the picture onto the wrong edges.
        free = ((index > 1) | const([sum(term) < 2 for term in _TERMS] * 2)).astype(np.float32)[:, None]
        step = least_squares(_jacobian(across, down) * free, residual.reshape(1, -1), 8).reshape(2, -1) * (2 / side)
        warp, pixels = warp + step, abs(step).max() * side
        return (pixels > 0.04) | (index < 2), warp, [warp, pixels]

    return [steps[-1] for steps in scan_while(8, const(np.zeros((2, len(_TERMS)))), improve)]


def _texture(logs: Tensor, shown: Tensor) -> tuple[Tensor, Tensor]:
    """The fine detail, and the same at even contrast, which exposure does not change."""
    detail = (_blur(logs, shown, 0.8) - _blur(logs, shown, 2.4)) * shown
    return detail, detail / op.sqrt(_blur(detail * detail, shown, 3.2) + _NOISE**2)


def _differences(pair: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The slopes across and down, and what the later lacks of the earlier."""
    middle, slope = pair.mean(0), _slope(pair.shape[-1])
    return middle @ slope.T, slope @ middle, pair[0] - pair[1]


def _jacobian(across: Tensor, down: Tensor) -> Tensor:
    return (stack([across, down]).reshape(2, 1, -1) * _basis(across.shape[-1])).reshape(2 * len(_TERMS), -1)


def _warped(pictures: Tensor, warp: Tensor) -> Tensor:
    side = pictures.shape[-1]
    # The warp that moves nothing: x and y are two of the terms.
    still = np.array([[term == axis for term in _TERMS] for axis in ((1, 0), (0, 1))]) / np.sqrt(3)
    grid = op.gemm(_basis(side), warp + still, transA=1, transB=1).reshape(1, side, side, 2)
    return op.grid_sample(pictures[None], grid).reshape(*pictures.shape)


def _basis(side: int) -> Tensor:
    """(terms, side²): Legendre's polynomials, which keep the fit well conditioned."""
    places = (np.arange(side) + 0.5) / side * 2 - 1
    curves = np.polynomial.legendre.legvander(places, 3).T * np.sqrt([[1], [3], [5], [7]])
    across, down = np.transpose(_TERMS)
    return (const(curves[down][:, :, None]) * curves[across][:, None]).reshape(len(_TERMS), -1)


def _blur(pictures: Tensor, shown: Tensor, sigma: float) -> Tensor:
    weights = _gaussian(pictures.shape[-1], sigma)
    return (weights @ (pictures @ weights)) / (weights @ (shown @ weights) + 1e-3)


def _eroded(mask: Tensor) -> Tensor:
    """It loses a pixel at its own edges and at the picture's."""
    weights = _gaussian(mask.shape[-1], 0.6)
    return (weights @ (mask @ weights) > 0.97).astype(np.float32)


def _pooled(maps: Tensor, size: int, stride: int) -> Tensor:
    side = maps.shape[-1]
    starts = np.arange(0, side - size + 1, stride)
    weights = (abs(np.arange(side)[:, None] - starts - (size - 1) / 2) < size / 2) / size
    return weights.T @ (maps @ weights)


def _squared(values: Tensor) -> Tensor:
    return values * values


def _gaussian(side: int, sigma: float) -> NDArray[np.float64]:
    weights = np.exp(-0.5 * ((np.arange(side)[:, None] - np.arange(side)) / sigma) ** 2)
    weights[weights < 1e-2] = 0  # products of tiny numbers are slow
    return weights / weights[side // 2].sum()


def _slope(side: int) -> NDArray[np.float64]:
    return np.asarray(np.gradient(np.eye(side), axis=0))
