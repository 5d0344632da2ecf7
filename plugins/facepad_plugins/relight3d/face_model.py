"""The deformable face model, and what was learnt about faces in its texture space. plugins/recipes/relight3d makes it.

Shapes have x towards the picture's right, y down and z away from the camera, in units of the distance between the
outer corners of the eyes.
"""

import io
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facepad.plugin import Floats

VERTICES = 468
SIDE = 96
"""Texels along a side of a texture."""
GRID = 48
"""The same for what varies slowly: position, normals, visibility and light."""
CHANNELS, PATCH, SUMMARY_SIDE = 4, 16, 24


class FaceModel(NamedTuple):
    mean: Floats
    """(VERTICES, 3), about the origin."""
    modes: Floats
    """(M, VERTICES, 3): the ways in which shapes differ, each one standard deviation long."""
    bends: Floats
    """(VERTICES, B), orthonormal: smooth displacements, which take up expression."""
    drift: Floats
    """(2, VERTICES, 3): how far the landmarks slide off their places as the head turns one way, and the other."""
    corners: NDArray[np.int16]
    """(3, GRID²): the vertices of the triangle under each grid point."""
    shares: Floats
    """(3, GRID²): their barycentric weights."""
    on_face: Floats
    """(GRID, GRID) in 0..1."""
    albedo: Floats
    """(GRID, GRID): the average face's."""
    common: NDArray[np.int8]
    """(P, K, CHANNELS × PATCH²): for each patch of a half face, orthogonal patterns that say nothing of whose it is."""
    average: Floats
    """(2, SUMMARY_SIDE, SUMMARY_SIDE): the average face's coarse orientations."""

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return cls(**{name: a.astype(np.float32) if a.dtype.kind == "f" else a for name, a in arrays.items()})

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        halved = {name: a.astype(np.float16) if a.dtype.kind == "f" else a for name, a in self._asdict().items()}
        np.savez_compressed(file, **halved)
        return file.getvalue()
