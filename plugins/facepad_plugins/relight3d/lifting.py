"""Lifts a face out of a picture into the model's texture space, through a 3D shape."""

from typing import NamedTuple, Self

import numpy as np

from facepad.plugin import Face, Region, Sampler, Tensor, concat, const, least_squares, op, stack
from facepad_plugins.relight3d.algebra import blur, cross, enlarge, slopes, stored, unit
from facepad_plugins.relight3d.face_model import GRID, SIDE, FaceModel

LUMA = np.array([[0.299, 0.587, 0.114]])
_FULL_TURN = 0.63
"""The sine of the yaw, as the landmarks give it, of a three-quarter view."""
CROP = 160
_HORIZON = 12
"""How many grid points away, along a row, one part of a face can hide another."""


class Crop(NamedTuple):
    """A face in a picture. Coordinates run from -1 to 1 across the crop."""

    pixels: Tensor
    """(1, C, S, S) in 0..255: RGB, or brightness alone."""
    frame_edges: Tensor
    """(2, 2): left and top, then right and bottom."""
    landmarks: Tensor
    """(3, VERTICES)."""

    def grey(self) -> Self:
        return self._replace(pixels=(LUMA @ self.pixels.reshape(3, -1)).reshape(1, 1, CROP, CROP))


class Surface(NamedTuple):
    """A shape over the texture space."""

    points: Tensor
    """(3, GRID, GRID)."""
    normals: Tensor
    """(3, GRID²), out of the face."""


class Lifted(NamedTuple):
    texture: Tensor
    """(SIDE, SIDE): brightness, 0..255."""
    seen: Tensor
    """(GRID, GRID): 0 where the picture does not show the skin, to 1 where it shows it well."""
    to_camera: Tensor
    """(3,): a unit vector, on the shape's axes."""

    def only(self, known: Tensor | float) -> Self:
        return self._replace(seen=self.seen * known)


def crop_face(frame: Sampler, face: Face) -> Crop:
    # A small face is copied pixel for pixel, as enlarging it would add the edges of its pixels.
    size, center = (face.box[2:] * 1.05).clip(CROP), op.round(Region.around(face.box).center)
    rgb = frame.crop(Region(center, size), CROP, supersample=2)
    scale = 2 / size[0]
    landmarks = ((face.landmarks - concat([center, [0]])) * scale).transpose()
    return Crop(rgb, (frame.size * [[0], [1]] - center) * scale, landmarks)


def without_drift(model: FaceModel, crop: Crop) -> Crop:
    """The detector's landmarks slide over the skin as the head turns. This puts them back."""
    pose = _pose(model, crop)
    turns = (unit(pose[:, 0])[2] * [1 / _FULL_TURN, -1 / _FULL_TURN]).clip(0, 1.2)
    drift = (turns @ stored(model.drift.transpose(0, 2, 1).reshape(2, -1))).reshape(3, -1)
    return crop._replace(landmarks=crop.landmarks - pose @ drift)


def estimate_shape(model: FaceModel, crop: Crop) -> Tensor:
    """(3, VERTICES): the landmarks, turned to the front and brought to the model's size."""
    across, down, _ = _pose(model, crop).transpose()
    away = cross(across, down)
    rotation = unit(stack([across, cross(away, across), away]), 1)
    return rotation @ _centered(crop.landmarks) / (op.sqrt(away.norm()) + 1e-6)


def surface_of(model: FaceModel, shape: Tensor) -> Surface:
    points = _spread(model, shape)
    across, down = slopes(blur(points, 0.7))
    return Surface(points, unit(cross(down, across).reshape(3, -1)))


def unwrap(model: FaceModel, crop: Crop) -> Tensor:
    """(1, C, SIDE, SIDE): the picture in the texture space, by the landmarks alone."""
    return op.grid_sample(crop.pixels, texel_places(model, crop), padding_mode="border")


def texel_places(model: FaceModel, crop: Crop) -> Tensor:
    """(1, SIDE, SIDE, 2): where each texel is in the crop, by the landmarks alone."""
    return enlarge(_spread(model, crop.landmarks[:2])).transpose(1, 2, 0)[None]


def lift(model: FaceModel, crop: Crop, shape: Tensor, surface: Surface, *, bend: bool = True) -> Lifted:
    """Fit a camera that projects the shape onto the landmarks, and read the picture where each texel falls.

    With `bend`, the shape follows the landmarks wholly in its broad moves, and half-way in its details.
    """
    shape, landmarks = _centered(shape), crop.landmarks[:2]
    camera = least_squares(shape, landmarks, doublings=6)
    projected = camera @ shape + landmarks.mean(1, keepdims=True)
    if bend:
        bends, half = stored(model.bends), (landmarks - projected) * 0.5
        projected = op.gemm(half @ bends, bends, projected + half, transB=1)
    places = _spread(model, projected)
    texture = op.grid_sample(crop.pixels, enlarge(places).transpose(1, 2, 0)[None], padding_mode="border")

    to_camera = unit(cross(camera[1], camera[0]))
    facing = op.hard_sigmoid((to_camera @ surface.normals).reshape(GRID, GRID), alpha=1.4, beta=-0.07)
    inside = ((places - crop.frame_edges[..., None, None]) * np.array([99, -99]).reshape(2, 1, 1, 1)).min([0, 1])
    seen = facing * _unhidden(surface, to_camera) * inside.clip(0, 1) * stored(model.on_face)
    return Lifted(texture.reshape(SIDE, SIDE), seen, to_camera)


def _pose(model: FaceModel, crop: Crop) -> Tensor:
    """(3, 3): takes the mean shape near to the landmarks."""
    return crop.landmarks @ np.linalg.pinv(model.mean - model.mean.mean(0)).T


def _spread(model: FaceModel, values: Tensor) -> Tensor:
    """From the vertices to the grid: (C, VERTICES) -> (C, GRID, GRID)."""
    corners = const(model.corners.reshape(1, -1)).astype(np.int32)
    gathered = op.gather_elements(values, concat([corners] * values.shape[0]), axis=1)
    return (gathered.reshape(-1, 3, GRID, GRID) * stored(model.shares.reshape(3, GRID, GRID))).sum(1)


def _unhidden(surface: Surface, to_camera: Tensor) -> Tensor:
    """(GRID, GRID). Across the picture, a row's points keep their order unless one has gone behind another."""
    sideways = to_camera @ [[0, 0, 1], [0, 0, 0], [-1, 0, 0]]
    across = (sideways @ surface.points.reshape(3, -1)).reshape(1, 1, GRID, GRID)
    from_left = op.max_pool(across, kernel_shape=[1, _HORIZON + 1], pads=[0, _HORIZON, 0, 0])[0] - across
    from_right = op.max_pool(-across, kernel_shape=[1, _HORIZON + 1], pads=[0, 0, 0, _HORIZON])[0] + across
    covered = op.where(to_camera[0] < 0, from_left, from_right)
    return op.hard_sigmoid(covered, alpha=-50.0, beta=1.0).reshape(GRID, GRID)


def _centered(points: Tensor) -> Tensor:
    return points - points.mean(1, keepdims=True)
