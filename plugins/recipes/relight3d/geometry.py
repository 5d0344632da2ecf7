"""The face model's shape, its modes, and its texture space."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

from facepad.plugin import Floats
from facepad_plugins.relight3d.face_model import GRID, VERTICES, FaceModel

_OUTER_EYE_CORNERS = (33, 263)
MODES, BENDS = 30, 24
BEND_WIDTH = 0.5
AXIS_DEPTH = 1.1
"""The texture is unrolled from a cylinder, whose axis is this far behind the middle of the face."""
HALF_WIDTH, TOP, BOTTOM = 0.85, -0.85, 0.9


def learn_geometry(landmarks: Floats) -> FaceModel:
    """From the landmarks (N, VERTICES, 3) of faces seen from the front. What is learnt from pixels is left blank."""
    shapes = landmarks - landmarks.mean(1, keepdims=True)
    mean = shapes.mean(0)
    for _ in range(3):
        mean = _symmetric(mean)
        mean /= np.linalg.norm(np.subtract(*mean[list(_OUTER_EYE_CORNERS)]))
        shapes = np.array([_aligned(shape, mean) for shape in shapes])
    _, sizes, modes = np.linalg.svd((shapes - mean).reshape(len(shapes), -1), full_matrices=False)
    nearness = np.exp(-0.5 * cdist(mean, mean, "sqeuclidean") / BEND_WIDTH**2)
    corners, shares, on_face = _texture_space(mean)
    return FaceModel(
        mean=mean,
        modes=(modes * sizes[:, None] / np.sqrt(len(shapes)))[:MODES].reshape(MODES, VERTICES, 3),
        bends=np.linalg.eigh(nearness)[1][:, -BENDS:],
        drift=np.zeros((2, VERTICES, 3)),
        corners=corners,
        shares=shares,
        on_face=on_face,
        albedo=np.ones((GRID, GRID)),
        common=np.zeros(0, np.int8),
        average=np.zeros(0),
    )


def unrolled(mean: Floats) -> Floats:
    """(VERTICES, 2): each vertex's place in the texture space, 0..1 each way."""
    across = np.arctan2(mean[:, 0], AXIS_DEPTH - mean[:, 2]) * (AXIS_DEPTH + 0.1)
    return np.column_stack([across / (2 * HALF_WIDTH) + 0.5, (mean[:, 1] - TOP) / (BOTTOM - TOP)])


def _aligned(shape: Floats, target: Floats) -> Floats:
    rotation, overlap = orthogonal_procrustes(shape, target)
    return shape @ rotation * (overlap / (shape * shape).sum())


def _symmetric(shape: Floats) -> Floats:
    mirrored = shape * [-1, 1, 1]
    return (shape + mirrored[linear_sum_assignment(cdist(shape, mirrored, "sqeuclidean"))[1]]) / 2


def _texture_space(mean: Floats) -> tuple[Floats, Floats, Floats]:
    """A grid point off the face takes the nearest vertex."""
    places = unrolled(mean)
    grid = (np.mgrid[:GRID, :GRID][::-1].reshape(2, -1).T + 0.5) / GRID
    triangles = Delaunay(places)
    under = triangles.find_simplex(grid)
    transforms = triangles.transform[under]
    shares = np.einsum("nij,nj->ni", transforms[:, :2], grid - transforms[:, 2])
    shares = np.column_stack([shares, 1 - shares.sum(1)])
    corners = np.where(under[:, None] < 0, cdist(grid, places).argmin(1)[:, None], triangles.simplices[under])
    shares[under < 0] = 1 / 3
    inside = np.pad((under >= 0).reshape(GRID, GRID), 1, "edge")
    on_face = np.lib.stride_tricks.sliding_window_view(inside, (3, 3)).all((2, 3))
    return corners.T.astype(np.int16), shares.T, on_face.astype(np.float32)
