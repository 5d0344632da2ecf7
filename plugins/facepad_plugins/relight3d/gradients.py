"""Compares two textures by the correlation of their gradient orientations."""

import numpy as np

from facepad.plugin import Tensor, concat, const, op, stack
from facepad_plugins.relight3d.algebra import blur, enlarge, slopes, stored
from facepad_plugins.relight3d.face_model import SIDE, FaceModel

CELL = 8
CELLS = SIDE // CELL
REACH = 3
"""How many texels a cell may slide each way to find its place, as landmarks are never exact."""
SHIFTS = 2 * REACH + 1
BANDS = [(0, 2.0, 0.012)]
ES = 4
SM, EN, PEN, FLOOR = 1.0, 0.05, 0.0, 0.3


def orientations(albedo: Tensor) -> Tensor:
    """(SIDE, SIDE) -> (C, SIDE, SIDE): the direction of the gradient, shortened where there is hardly any."""
    level = op.log(albedo + 0.06)
    fields = []
    for finest, coarsest, faint in BANDS:
        across, down = slopes((blur(level, finest) if finest else level) - blur(level, coarsest))
        fields.append(stack([across, down], 1) / op.sqrt(across * across + down * down + faint**2)[:, None])
    return concat(fields, 1)


def distinctive(model: FaceModel, albedo: Tensor, turns: Tensor) -> Tensor:
    """The orientations without those of the average face in that pose, and equally strong everywhere."""
    field = orientations(albedo)
    average = op.gemm(turns, stored(model.orientations[1:].reshape(2, -1)), stored(model.orientations[0].ravel()))
    field = field - average.reshape(*field.shape)
    return field / op.sqrt(blur((field * field).sum(1, keepdims=True), ES) + EN)


def agreement(probe: Tensor, probe_seen: Tensor, enrolled: Tensor, enrolled_seen: Tensor) -> Tensor:
    """(SHIFTS², CELLS, CELLS): each cell's correlation under each shift, shared with its neighbours.

    The fields are (C, SIDE, SIDE), and how well each was seen (GRID, GRID). Sliding one across and the other down
    gives every shift in one matrix product.
    """
    across, down = _cells(probe * enlarge(probe_seen), (0, 1)), _cells(enrolled * enlarge(enrolled_seen), (1, 0))
    products = across @ down.transpose(0, 2, 1)
    return blur(products.reshape(CELLS * CELLS, -1).transpose().reshape(-1, CELLS, CELLS), SM) * (1 / CELL**2)


def similarity(agreements: Tensor, overlap: Tensor) -> Tensor:
    """The mean of the cells' best correlations. `overlap` (GRID, GRID) is what both faces show."""
    shifts = (np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1] ** 2).sum(0).reshape(-1, 1, 1)
    return (agreements * (1 - PEN * shifts)).max(0).mean() / overlap.mean().clip(FLOOR)


def _cells(field: Tensor, step: tuple[int, int]) -> Tensor:
    """(C, SIDE, SIDE) -> (CELLS², SHIFTS, C × CELL²), each shift one `step` (down, across) from the last."""
    channels, row = field.shape[0], SIDE + 2 * REACH
    padded = op.pad(field, np.array([0, REACH, REACH] * 2)).reshape(-1)
    places = np.arange(channels * row * row, dtype=np.int32).reshape(channels, row, row)
    starts = places[0, REACH:-REACH:CELL, REACH:-REACH:CELL].reshape(-1, 1, 1)
    shifts = np.arange(-REACH, REACH + 1)[:, None] * (step[0] * row + step[1])
    indices = const(starts + shifts, np.int32) + places[:, :CELL, :CELL].ravel()
    return op.gather_elements(padded, indices.reshape(-1)).reshape(CELLS * CELLS, SHIFTS, -1)
