"""Fits the deformable face model to a scan, and unwraps the scan's texture into the model's space."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facepad.plugin import Floats, InputError, Scan
from facepad_plugins.relight3d.face_model import GRID, SIDE, VERTICES, FaceModel
from facepad_plugins.relight3d.lifting import LUMA

_Numbers = NDArray[Any]
_NEAR = 0.08
"""A landmark much further than this from the model has landed on an ear, the neck or hair."""
_STIFFNESS = (0.4, 0.15, 0.07)
"""The widths, one after another, of the bumps with which the model is pressed onto the scan."""
_REACH = 0.12
"""How far off the fitted model the scan's surface is looked for."""
_SUPERSAMPLE = 3


class Unwrapped(NamedTuple):
    shape: Floats
    """(3, VERTICES), at the model's size and on its axes."""
    texture: Floats
    """(SIDE, SIDE): brightness, 0..255."""
    seen: Floats
    """(GRID, GRID) in 0..1."""


def fit_and_unwrap(model: FaceModel, scan: Scan) -> Unwrapped:
    found = np.isfinite(scan.landmarks.sum(1))
    if found.mean() < 0.5:
        raise InputError("it covers less than half of the face; scan the whole face.")
    landmarks = np.nan_to_num(scan.landmarks).astype(np.float64)
    shape, trust = model.mean.astype(np.float64), found.astype(np.float64)
    for _ in range(8):
        matrix, shift = _similarity(shape, landmarks, trust)
        targets = (landmarks - shift) @ np.linalg.inv(matrix)
        shape = _nearest_in_model(model, targets, trust)
        trust = _trust(targets - shape) * found
    for width in _STIFFNESS:
        shape += _smooth(model, targets - shape, _trust(targets - shape) * found, width)

    points = _over_texture(model, shape)
    smoothed = cv2.GaussianBlur(points, (0, 0), _SUPERSAMPLE * 2)
    inwards = np.cross(np.gradient(smoothed, axis=1), np.gradient(smoothed, axis=0))
    inwards /= np.linalg.norm(inwards, axis=2, keepdims=True) + 1e-12
    # The landmarks were placed from the front, so only surfaces that it shows poorly are read along their normals.
    directions = np.array([0, 0, 1]) + inwards * (1 - inwards[..., 2:].clip(0)) ** 2 * 2
    directions /= np.linalg.norm(directions, axis=2, keepdims=True)
    hits, colors = scan.cast(((points - directions * _REACH) @ matrix + shift), directions @ matrix)
    is_near = np.linalg.norm((hits - shift) @ np.linalg.inv(matrix) - points, axis=2) < _REACH
    seen = cv2.erode(_reduced(is_near, GRID), np.ones((3, 3))) * model.on_face
    return Unwrapped(shape.T.astype(np.float32), _reduced(colors @ LUMA[0], SIDE), seen)


def _trust(misses: _Numbers) -> _Numbers:
    return 1 / (1 + (misses * misses).sum(1) / _NEAR**2) ** 2


def _similarity(shape: _Numbers, targets: _Numbers, trust: _Numbers) -> tuple[_Numbers, _Numbers]:
    """The turn and scale (3, 3), and the shift (3,), that take the shape nearest to the targets."""
    center, target_center = np.average(shape, 0, trust), np.average(targets, 0, trust)
    weighted = (shape - center) * trust[:, None]
    left, sizes, right = np.linalg.svd(weighted.T @ (targets - target_center))
    matrix = left @ right * sizes.sum() / (weighted * (shape - center)).sum()
    return matrix, target_center - center @ matrix


def _nearest_in_model(model: FaceModel, targets: _Numbers, trust: _Numbers) -> _Numbers:
    modes = model.modes.reshape(-1, VERTICES * 3)
    weighted = modes * np.repeat(trust, 3) / _NEAR**2
    amounts = np.linalg.solve(weighted @ modes.T + np.eye(len(modes)), weighted @ (targets - model.mean).ravel())
    return model.mean + (amounts @ modes).reshape(VERTICES, 3)


def _smooth(model: FaceModel, misses: _Numbers, trust: _Numbers, width: float) -> _Numbers:
    """A Gaussian process's estimate of the misses."""
    nearness = np.exp(-0.5 * ((model.mean[:, None] - model.mean) ** 2).sum(2) / width**2)
    return nearness @ np.linalg.solve(nearness + np.diag(0.2 / (trust + 1e-6)), misses)


def _over_texture(model: FaceModel, shape: _Numbers) -> _Numbers:
    grid = (shape[model.corners] * model.shares[..., None]).sum(0).reshape(GRID, GRID, 3)
    return cv2.resize(grid, (SIDE * _SUPERSAMPLE,) * 2)


def _reduced(picture: _Numbers, side: int) -> _Numbers:
    return cv2.resize(picture.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
