"""Compares two textures by the correlation of their gradient orientations."""

import numpy as np

from facepad.plugin import Tensor, concat, const, op
from facepad_plugins.relight3d.algebra import blur, enlarge, slopes, stored
from facepad_plugins.relight3d.face_model import CHANNELS, PATCH, SIDE, SUMMARY_SIDE, FaceModel

_CELL = 8
_CELLS = SIDE // _CELL
_REACH = 3
"""How many texels a cell may slide each way to find its place, as landmarks are never exact."""
_SHIFTS = 2 * _REACH + 1
_SLIDING_COST = 0.01
_LEAST_OVERLAP, _LEAST_COARSE_SHARE = 0.1, 0.25
_SCALE = 0.46
"""It only brings the similarities to about 0..1."""
_HALF = SIDE // 2
_MIRRORED = np.array([-1, -1, 1, 1]).reshape(CHANNELS, 1, 1)


def orientations(albedos: Tensor) -> Tensor:
    """(N, 1, SIDE, SIDE) -> (N, CHANNELS, SIDE, SIDE): the gradient's direction in fine and in coarse detail.

    The channels are fine across, coarse across, fine down and coarse down. Where there is hardly a gradient, the
    direction is shortened.
    """
    level = op.log(albedos + 0.06)
    across, down = slopes(concat([level - blur(level, 1.6), blur(level, 1.2) - blur(level, 3.5)], 1))
    lengths = op.sqrt(across * across + down * down + np.array([0.015, 0.01]).reshape(2, 1, 1) ** 2)
    return concat([across / lengths, down / lengths], 1)


def patches(fields: Tensor) -> Tensor:
    """(N, CHANNELS, SIDE, SIDE) -> (P, 2N, CHANNELS × PATCH²): those of the left halves, then of the mirrored right."""
    halves = concat([fields[..., :_HALF], fields[..., : _HALF - 1 : -1] * _MIRRORED])
    cut = halves.reshape(-1, CHANNELS, SIDE // PATCH, PATCH, _HALF // PATCH, PATCH).transpose(2, 4, 0, 1, 3, 5)
    return cut.reshape(-1, 2 * fields.shape[0], CHANNELS * PATCH**2)


def distinctive(model: FaceModel, albedos: Tensor) -> Tensor:
    """The orientations, less the patterns that faces, lights and poses share, and equally strong everywhere."""
    parts, common = patches(orientations(albedos)), const(model.common).astype(np.float32)
    shared = (parts @ common.transpose(0, 2, 1) / (model.common.astype(float) ** 2).sum(2)[:, None]) @ common
    cut = (parts - shared).reshape(SIDE // PATCH, _HALF // PATCH, -1, CHANNELS, PATCH, PATCH)
    left, right = cut.transpose(2, 3, 0, 4, 1, 5).reshape(2, -1, CHANNELS, SIDE, _HALF)
    fields = concat([left, right[..., ::-1] * _MIRRORED], 3)
    return fields / op.sqrt(blur(op.reduce_sum_square(fields, axes=[1]), 3.5) + 0.05)


def summary(model: FaceModel, albedo: Tensor, seen: Tensor) -> Tensor:
    """(2 × SUMMARY_SIDE²/2,): the coarse orientations, less the average face's, with the two halves laid together."""
    coarse = (coarse_orientations(albedo) - stored(model.average)) * blur(seen, 1, SUMMARY_SIDE)
    half = SUMMARY_SIDE // 2
    return (coarse[..., :half] + coarse[..., : half - 1 : -1] * _MIRRORED[::2]).reshape(-1)


def coarse_orientations(albedo: Tensor) -> Tensor:
    """(SIDE, SIDE) -> (2, SUMMARY_SIDE, SUMMARY_SIDE)."""
    level = op.log(albedo + 0.06)[None]
    slope = concat(slopes(blur(level, 1.2) - blur(level, 3.5)))
    return blur(slope / op.sqrt(op.reduce_sum_square(slope, axes=[0]) + 0.01**2), 1.6, SUMMARY_SIDE)


def agreement(probe: Tensor, probe_seen: Tensor, enrolled: Tensor, enrolled_seen: Tensor) -> Tensor:
    """(cells, cells): how far each cell's best correlation, shared with its neighbours, stands out from the rest.

    The fields are (CHANNELS, SIDE, SIDE), and how well each was seen (GRID, GRID). Sliding one across and the other
    down gives every shift in one matrix product.
    """
    probe, enrolled = probe * enlarge(probe_seen), enrolled * enlarge(enrolled_seen)
    across, down = _cells(probe, (0, 1)), _cells(enrolled, (1, 0))
    products = (across @ down.transpose(0, 2, 1)).reshape(_CELLS**2, -1).transpose().reshape(-1, _CELLS, _CELLS)
    distances = (np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1] ** 2).sum(0).reshape(-1, 1, 1)
    products = blur(products, 1)
    beyond_chance = (products * (1 - _SLIDING_COST * distances)).max(0) - abs(products).mean(0) * 2
    # Two blurred faces agree by chance far more often than two sharp ones.
    return beyond_chance * op.pow(_coarse_share(probe) * _coarse_share(enrolled), const(-0.6)) * (_SCALE / _CELL**2)


def similarity(agreements: Tensor, overlap: Tensor) -> Tensor:
    """`overlap` (GRID, GRID) is what both faces show. Dividing by its root keeps strangers alike in every pose."""
    return agreements.mean() / op.sqrt((overlap * overlap).mean().clip(_LEAST_OVERLAP))


def _coarse_share(field: Tensor) -> Tensor:
    energies = op.reduce_sum_square(field, axes=[1, 2], keepdims=0)
    return (energies @ [0, 1, 0, 1] / (energies.sum() + 1e-9)).clip(_LEAST_COARSE_SHARE)


def _cells(field: Tensor, step: tuple[int, int]) -> Tensor:
    """(CHANNELS, SIDE, SIDE) -> (cells², shifts, CHANNELS × CELL²), each shift one `step` (down, across) further."""
    row = SIDE + 2 * _REACH
    padded = op.pad(field, np.array([0, _REACH, _REACH] * 2)).reshape(-1)
    places = np.arange(CHANNELS * row * row, dtype=np.int32).reshape(CHANNELS, row, row)
    starts = places[0, _REACH:-_REACH:_CELL, _REACH:-_REACH:_CELL].reshape(-1, 1, 1)
    shifts = np.arange(-_REACH, _REACH + 1)[:, None] * (step[0] * row + step[1])
    indices = const(starts + shifts, np.int32) + places[:, :_CELL, :_CELL].ravel()
    return op.gather_elements(padded, indices.reshape(-1)).reshape(_CELLS**2, _SHIFTS, -1)
