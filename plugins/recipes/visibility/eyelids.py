"""Real open eyes, warped shut, or warped narrow but still open."""

import cv2
import numpy as np
from numpy.random import Generator

from facepad._graph.vision.visibility import EYE_CROP, EYE_SIZE
from facepad.simulation import paint
from facepad.simulation.paint import Field, Picture, chance, log_uniform

from . import faces
from .covers import with_glasses
from .faces import BOX, Portrait

NARROWEST = 0.15
"""The least opening of an eye that counts as open, over its width."""
_LIDS = (
    ([33, 246, 161, 160, 159, 158, 157, 173, 133], [33, 7, 163, 144, 145, 153, 154, 155, 133]),
    ([362, 398, 384, 385, 386, 387, 388, 466, 263], [362, 382, 381, 380, 374, 373, 390, 249, 263]),
)
_AROUND = np.array([44, 36])


def example(face: Portrait, rng: Generator) -> tuple[Picture, float]:
    """The graph's crop of one eye, and 1 if it is shut. A turned head hides its far eye, so that is not used."""
    widths = [face.mesh[upper[-1], 0] - face.mesh[upper[0], 0] for upper, _ in _LIDS]
    side = int(np.argmax(widths * rng.uniform(0.65, 1, 2)))
    centre = face.mesh[(faces.RIGHT_EYE, faces.LEFT_EYE)[side], :2].mean(0)
    rgb = cv2.getRectSubPix(face.rgb, (2 * _AROUND + 1).tolist(), centre.tolist())
    mesh = face.mesh + np.float32([*(_AROUND - centre), 0])
    upper, lower = (mesh[lid, :2] for lid in _LIDS[side])

    if is_shut := chance(rng, 0.42):
        rgb = _shut(rgb, upper, lower, rng)
    elif chance(rng, 0.5):
        rgb = _narrowed(rgb, upper, lower, rng)
    if chance(rng, 0.2):
        rgb = with_glasses(rgb, mesh, rng)
    shrink = log_uniform(rng, 0.5 if face.is_webcam else 0.3, 1)
    rgb = paint.resize(rgb, tuple(round(side * shrink) for side in paint.size_of(rgb)))
    rgb = faces.filmed(paint.blur(rgb, rng.uniform(0, 0.7 if face.is_webcam else 1.1)), face.is_webcam, rng)
    centre = (_AROUND + 0.5 + rng.normal(0, 0.013, 2) * BOX) * shrink - 0.5
    centre[1] += rng.uniform(-0.005, 0.02) * BOX * shrink  # the mesh moves down with the lids
    width = EYE_CROP * BOX * shrink * np.exp(rng.normal(0, 0.1))
    return faces.cut(rgb, centre, width, EYE_SIZE, rng.normal(0, 6), np.exp(rng.normal(0, 0.1))), float(is_shut)


def _shut(rgb: Picture, upper: Field, lower: Field, rng: Generator) -> Picture:
    """The skin above the lashes is drawn down over the eye, and the lashes go with it or are painted."""
    top, bottom, width = _edges(rgb, upper, lower)
    arch = (bottom - top) / (bottom - top).max().clip(1)
    top, bottom = top - arch * width * rng.uniform(0.03, 0.07), bottom + arch * width * rng.uniform(0.02, 0.05)
    seam = bottom - (bottom - top) * rng.uniform(0, 0.4)
    lashes, lid = width * rng.uniform(0.04, 0.1), width * rng.uniform(0.2, 0.35)
    shut = _warped(
        rgb,
        [top - lid, seam - lashes, seam, seam + 0.01, bottom + lid],
        [top - lid, top - lashes, top, bottom, bottom + lid],
    )
    rows = np.arange(len(rgb), dtype=np.float32)[:, None]
    if chance(rng, 0.65):  # a lid that is smooth, and catches the light
        x, y = lower[4].astype(int)
        skin = np.median(rgb[y + round(width * 0.3) :][:6, max(x - 5, 0) : x + 5], (0, 1)) * rng.uniform(0.65, 1.05)
        on_lid = np.exp(-(((rows - (top + seam - lashes) / 2) / ((seam - top) * 0.6 + 1)) ** 4)) * np.sqrt(arch)
        shut = paint.veil(shut, np.minimum(skin, 255).tolist(), (on_lid * rng.uniform(0.4, 1)).astype(np.float32))
    line = np.exp(-(((rows - seam) / (width * rng.uniform(0.025, 0.085))) ** 2)) * arch ** rng.uniform(0.2, 0.6)
    ragged = 1 + paint.clouds(paint.size_of(rgb), rng, 40, 10) * 0.12
    return paint.shade(shut, 1 - (line * ragged).astype(np.float32) * rng.uniform(0.2, 0.8))


def _narrowed(rgb: Picture, upper: Field, lower: Field, rng: Generator) -> Picture:
    """The lids close in over the iris, or the whole eye is squeezed."""
    top, bottom, width = _edges(rgb, upper, lower)
    least = min(NARROWEST * width / (bottom - top).max().clip(1), 1)
    closing, from_above, lid = (bottom - top) * (1 - rng.uniform(least, 1)), rng.uniform(0.4, 1), width * 0.35
    new_top, new_bottom = top + closing * from_above, bottom - closing * (1 - from_above)
    seen = (new_top, new_bottom) if chance(rng, 0.6) else (top, bottom)
    targets = [top - lid, new_top + 0.5, new_top + 0.51, new_bottom + 0.52, new_bottom + 0.53, bottom + lid]
    return _warped(rgb, targets, [top - lid, top + 0.5, seen[0] + 0.51, seen[1] + 0.52, bottom + 0.53, bottom + lid])


def _edges(rgb: Picture, upper: Field, lower: Field) -> tuple[Field, Field, float]:
    """The height of each lid's edge in each column, and the eye's width."""
    top, bottom = (np.interp(np.arange(rgb.shape[1]), *lid[lid[:, 0].argsort()].T) for lid in (upper, lower))
    return top, np.maximum(top, bottom), max(float(np.ptp(upper[:, 0])), BOX * 0.12)


def _warped(rgb: Picture, targets: list[Field], sources: list[Field]) -> Picture:
    """In each column, the rows `sources` move to `targets`."""
    rows, columns = np.mgrid[: rgb.shape[0], : rgb.shape[1]].astype(np.float32)
    moved = rows.copy()
    for index in range(len(targets) - 1):
        along = ((rows - targets[index]) / (targets[index + 1] - targets[index])).clip(0, 1)
        moved += along * (sources[index + 1] - targets[index + 1] - sources[index] + targets[index])
    return cv2.remap(rgb, columns, moved, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
