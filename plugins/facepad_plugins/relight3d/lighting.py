"""Bidirectional relighting: brightness = albedo × (ambient + diffuse) + specular.

The lights stand in fixed directions around the face, so only their strengths are unknown, and the fit is linear.
"""

from typing import NamedTuple

import numpy as np

from facepad.plugin import Floats, Tensor, concat, const, least_squares, op
from facepad_plugins.relight3d.algebra import blur, enlarge, unit
from facepad_plugins.relight3d.face_model import GRID
from facepad_plugins.relight3d.lifting import Lifted, Surface

_SHININESS_DOUBLINGS = 4
"""Blinn-Phong's exponent is 2 to this."""
_GLOSS = 0.5
"""Under 1, the fit reaches for diffuse light before highlights."""


def _directions(azimuths: list[int], elevations: list[int]) -> Floats:
    """(K, 3): unit vectors towards the lights, from degrees."""
    azimuth, elevation = np.radians(np.meshgrid(azimuths, elevations)).reshape(2, -1)
    level = np.cos(elevation)
    return np.column_stack([np.sin(azimuth) * level, -np.sin(elevation), -np.cos(azimuth) * level]).astype(np.float32)


_DIFFUSE = np.vstack([np.zeros(3), _directions([-75, -35, 35, 75], [-35, 0, 45])])
_AMBIENT = np.eye(len(_DIFFUSE), 1)
_SPECULAR = _directions([-50, 0, 50], [-15, 30])


class Light(NamedTuple):
    """A light as it falls on one face. Both are (SIDE, SIDE)."""

    shading: Tensor
    """Ambient and diffuse."""
    highlights: Tensor

    def add_to(self, albedo: Tensor) -> Tensor:
        return albedo * self.shading + self.highlights

    def remove_from(self, texture: Tensor) -> Tensor:
        return (texture - self.highlights).clip(0) / self.shading


def even_light(lifted: Lifted, albedo: Tensor, trusted: Tensor) -> Light:
    """Ambient light alone. `albedo` and `trusted` are (GRID, GRID)."""
    return Light(_level(blur(lifted.texture, 1, GRID), albedo, trusted), const(0.0))


def fit_light(lifted: Lifted, surface: Surface, albedo: Tensor, trusted: Tensor) -> Light:
    """The light under which the albedo looks most like the lifted texture. `albedo` and `trusted` are (GRID, GRID)."""
    diffuse = op.relu(op.gemm(_DIFFUSE, surface.normals, _AMBIENT))
    specular = (unit(const(_SPECULAR) + lifted.to_camera, 1) @ surface.normals).clip(0.3)
    for _ in range(_SHININESS_DOUBLINGS):
        specular = specular * specular
    target, albedo, trusted = (part.reshape(1, -1) for part in (blur(lifted.texture, 1, GRID), albedo, trusted))
    # The fit starts from an even light, which is also the answer wherever the texture says nothing.
    level = _level(target, albedo, trusted)
    basis = concat([diffuse * albedo, specular * _GLOSS]) * trusted
    strengths = least_squares(basis, (target - albedo * level) * trusted, doublings=6)
    shading = (level + strengths[:, : len(_DIFFUSE)] @ diffuse).clip(level * 0.2)
    highlights = op.relu(op.gemm(strengths[:, len(_DIFFUSE) :], specular, alpha=_GLOSS))
    return Light(*enlarge(concat([shading, highlights]).reshape(2, GRID, GRID)))


def _level(texture: Tensor, albedo: Tensor, trusted: Tensor) -> Tensor:
    return ((texture * trusted).sum() + 1) / ((albedo * trusted).sum() + 1)
