"""Finds the face on a scan of any size and orientation, by running the model's detector on pictures of it."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facepad._frames.frame import Frame
from facepad._graph.stages.interfaces import Floats
from facepad._runtime.pipeline import Pipeline
from facepad._scans.landmarks import read_face_points
from facepad._scans.mesh import Mesh, Numbers, View
from facepad._scans.reading import read_meshes
from facepad.errors import InputError
from facepad.files import PathLike

_SEARCH_SIDE, _FRONT_SIDE = 320, 480
_FRONT_WIDTH = 4.5
"""In distances between the eyes, as is the next."""
_MIN_NOSE = 0.15
"""How far the nose must stand out. This tells a face from a flat picture of one, and from the inside of a mask."""
_MIN_FIT = 0.7


@dataclass(frozen=True)
class PosedScan:
    """A `facepad.plugin.Scan`, and the picture of its front."""

    mesh: Mesh
    view: View
    front: Frame
    points: Numbers | None
    """The given landmarks, in that picture."""
    found_points: Numbers
    """(5, 3): the face's points, on the mesh's own axes."""
    landmarks: Floats
    fit: float
    """The correlation between the depth that the detector sees in the picture, and the scan's own."""

    def cast(self, origins: Floats, directions: Floats) -> tuple[Floats, Floats]:
        center, axes, width = self.view
        points, colors = self.mesh.cast(center + origins @ axes * width, directions @ axes)
        return _in_view(self.view, points), colors.astype(np.float32)


def pose_scan(
    pipeline: Pipeline, path: Path, landmarks: PathLike | None = None, texture: PathLike | None = None
) -> PosedScan:
    given = read_face_points(landmarks, 3) if landmarks else None
    meshes = read_meshes(path, texture)
    if given is not None:
        if posed := _best(_look_at(pipeline, mesh, given, is_given=True) for mesh in meshes):
            return posed
        raise InputError(f"No face was found on the scan {path} at the landmarks in {landmarks}; check them.")
    for view in _search_views(meshes[0]):
        faces = ((mesh, points) for mesh in meshes for points in _faces_in(pipeline, mesh, view))
        if posed := _best(_close_in(pipeline, *face) for face in faces):
            return posed
    raise InputError(f"No face was found on the scan {path}; check its texture, or give --landmarks.")


def _best(found: Iterable[PosedScan | None]) -> PosedScan | None:
    return max((scan for scan in found if scan and scan.fit >= _MIN_FIT), key=lambda scan: scan.fit, default=None)


def _search_views(mesh: Mesh) -> Iterator[View]:
    """From 26 sides, the usual ones first."""
    for side in sorted(itertools.product((0, -1, 1), repeat=3), key=np.count_nonzero)[1:]:
        away = np.array(side) / np.linalg.norm(side)
        right = np.cross([0, 0, -1] if abs(away[1]) == 1 else [0, -1, 0], away)
        right /= np.linalg.norm(right)
        yield View(mesh.center, np.array([right, np.cross(away, right), away]), mesh.radius * 2)


def _faces_in(pipeline: Pipeline, mesh: Mesh, view: View) -> Iterator[Numbers]:
    """The five points (5, 3) of what the detector finds, with the picture each way up. Each face comes once."""
    picture = mesh.render(view, _SEARCH_SIDE)
    found: list[Numbers] = []
    for rotation in (0, 90, 180, 270):
        if face := pipeline.check(Frame.from_rgb(picture, rotation=rotation)).face:
            points = mesh.under(view, np.array(face.points) / _SEARCH_SIDE)[0]
            if not any(abs(points - other).max() < np.linalg.norm(other[0] - other[1]) / 4 for other in found):
                found.append(points)
                yield points
        right, down, away = view.axes
        view = view._replace(axes=np.array([-down, right, away]))


def _close_in(pipeline: Pipeline, mesh: Mesh, points: Numbers) -> PosedScan | None:
    """Look straight at the points, find them again, and repeat."""
    for supersample in (1, 1, 2):
        if not (scan := _look_at(pipeline, mesh, points, supersample)):
            return None
        points = scan.found_points
    return scan


def _look_at(
    pipeline: Pipeline, mesh: Mesh, points: Numbers, supersample: int = 2, *, is_given: bool = False
) -> PosedScan | None:
    if (view := _facing(points)) is None:
        return None
    front = Frame.from_rgb(mesh.render(view, _FRONT_SIDE, supersample))
    given = (_in_view(view, points)[:, :2] + 0.5) * _FRONT_SIDE if is_given else None
    face = pipeline.check(front, points=given).face
    if face is None or face.confidence < 0.5:
        return None
    found = mesh.under(view, np.array(face.points) / _FRONT_SIDE)[0]
    landmarks = _in_view(view, mesh.under(view, face.landmarks[:, :2] / _FRONT_SIDE)[0])
    return PosedScan(mesh, view, front, given, found, landmarks, _fit(face.landmarks[:, 2], landmarks[:, 2]))


def _facing(points: Numbers) -> View | None:
    """The view that has a face's five points upright and in its middle."""
    right_eye, left_eye, nose, mouth_right, mouth_left = points
    eyes, mouth = (right_eye + left_eye) / 2, (mouth_right + mouth_left) / 2
    right = left_eye - right_eye + mouth_left - mouth_right
    away = np.cross(right, mouth - eyes)
    if not np.linalg.norm(away) > 0:
        return None
    axes = np.array([right, np.cross(away, right), away])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    size = float(np.linalg.norm(left_eye - right_eye))
    return (
        View((eyes * 2 + mouth) / 3, axes, size * _FRONT_WIDTH) if (eyes - nose) @ axes[2] > size * _MIN_NOSE else None
    )


def _in_view(view: View, points: Numbers) -> Floats:
    return ((points - view.center) @ view.axes.T / view.width).astype(np.float32)


def _fit(seen: Floats, true: Floats) -> float:
    near = abs(true) < 0.3  # a landmark on the outline can land on a shoulder
    return float(np.corrcoef(seen[near], true[near])[0, 1]) if near.sum() > 2 else float(not len(true))
