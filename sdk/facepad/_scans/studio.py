"""Photographs and scans a simulated head under a lamp.

The skin is Oren and Nayar's rough diffuser under a GGX sheen, the lamp casts shadows, and the camera has
perspective. The built-in matcher assumes none of these.
"""

from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt, map_coordinates

from facepad._frames.frame import Bytes
from facepad._scans.heads import HALF_WIDTH, SIDE, Head, X, Y, to_pixels
from facepad._scans.mesh import Mesh, Numbers, Part

PHOTO_SIDE = 400
MILLIMETRES = 92
"""The length of one unit of a head's coordinates."""
_GRID = 128
_DISTANCE, _PHOTO_WIDTH = 9.0, 3.8
_GAMMA, _ROUGHNESS, _SHEEN_ROUGHNESS = 2.2, 0.35, 0.4
_LAMP_CORNERS = np.array([[0.08, 0.08, 0], [-0.08, 0, 0.08], [0, -0.08, -0.08]])


class SimulatedSubject:
    """A head as a mesh. A `rotation` (3, 3) takes its axes to the camera's; a `lamp` is a direction on the camera's."""

    def __init__(self, head: Head) -> None:
        self._albedo = (head.picture / np.float32(255)) ** _GAMMA
        nearest = distance_transform_edt(np.isnan(head.depth), return_distances=False, return_indices=True)
        depth = head.depth[tuple(nearest)]
        self.landmarks = np.column_stack([head.landmarks, map_coordinates(depth, to_pixels(head.landmarks).T[::-1])])
        self._points = cv2.resize(np.dstack([X, Y, depth]).astype(np.float32), (_GRID, _GRID))
        self._normals = _unit(np.cross(np.gradient(self._points, axis=0), np.gradient(self._points, axis=1)))

        numbers = np.arange(_GRID * _GRID).reshape(_GRID, _GRID)
        squares = np.stack([numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]], -1)
        triangles = squares[..., [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
        triangles = triangles[np.isfinite(cv2.resize(head.depth, (_GRID, _GRID))).ravel()[triangles].all(1)]
        used, triangles = np.unique(triangles, return_inverse=True)
        self._vertices, self._triangles = self._points.reshape(-1, 3)[used], triangles.reshape(-1, 3)
        self._mesh = Mesh([Part(self._vertices, self._triangles)])

    @cached_property
    def obj(self) -> str:
        """The scan, in millimetres with y up, for a texture from `lit`."""
        uvs = self._vertices[:, :2] * [1, -1] / (2 * HALF_WIDTH) + 0.5
        lines = [f"v {x:.2f} {y:.2f} {z:.2f}" for x, y, z in on_scan(self._vertices)]
        lines += [f"vt {u:.5f} {v:.5f}" for u, v in uvs]
        return "\n".join(lines + [f"f {a}/{a} {b}/{b} {c}/{c}" for a, b, c in self._triangles + 1]) + "\n"

    def lit(self, rotation: Numbers, lamp: Numbers, ambient: float = 0.12) -> Bytes:
        """The head's picture as the camera sees it under the lamp."""
        normals, to_lamp = self._normals, lamp @ rotation
        to_camera = _unit(np.array([0, 0, -_DISTANCE]) @ rotation - self._points)
        starts = self._points + normals * 0.02
        unshadowed = 1 - np.mean([self._mesh.blocks(starts, to_lamp + corner) for corner in _LAMP_CORNERS], 0)
        lit, seen = (normals @ to_lamp).clip(0), (normals * to_camera).sum(2).clip(0.05)
        backwards = (to_camera @ to_lamp - lit * seen).clip(0) / np.maximum(lit, seen)
        rough = _ROUGHNESS**2
        diffuse = lit * (1 - 0.5 * rough / (rough + 0.33) + 0.45 * rough / (rough + 0.09) * backwards)
        halfway, sheen = _unit(to_camera + to_lamp), _SHEEN_ROUGHNESS**4
        facets = sheen / ((normals * halfway).sum(2) ** 2 * (sheen - 1) + 1) ** 2
        fresnel = 0.028 + 0.972 * (1 - halfway @ to_lamp) ** 5
        specular = facets * fresnel * lit / (4 * np.maximum(lit, seen))
        light = cv2.resize(np.dstack([diffuse * unshadowed + ambient, specular * unshadowed]), (SIDE, SIDE))
        linear = self._albedo * light[..., :1].astype(np.float32) * 1.2 + light[..., 1:].astype(np.float32)
        return (linear.clip(0, 1) ** (1 / _GAMMA) * 255).round().astype(np.uint8)

    def photograph(self, rotation: Numbers, texture: Bytes) -> tuple[Bytes, Numbers]:
        """The photo, and the landmarks (9, 2) in it, with NaN for those that are hidden."""
        camera, focal = np.array([0, 0, -_DISTANCE]) @ rotation, PHOTO_SIDE * _DISTANCE / _PHOTO_WIDTH
        pixels = np.mgrid[:PHOTO_SIDE, :PHOTO_SIDE].T + 0.5 - PHOTO_SIDE / 2
        hits = self._mesh.cast(camera, np.dstack([pixels / focal, np.ones(pixels.shape[:2])]) @ rotation)[0]
        places = np.nan_to_num(to_pixels(hits[..., :2]), nan=-9).astype(np.float32)
        photo = cv2.remap(texture, places, None, cv2.INTER_LINEAR, borderValue=(150, 150, 155))
        sights = self.landmarks - camera
        is_hidden = np.linalg.norm(self._mesh.cast(camera, sights)[0] - self.landmarks, axis=1) > 0.05
        sights = sights @ rotation.T
        return np.asarray(photo), np.where(
            is_hidden[:, None], np.nan, sights[:, :2] / sights[:, 2:] * focal + PHOTO_SIDE / 2
        )


def on_scan(points: Numbers) -> Numbers:
    return points * [MILLIMETRES, -MILLIMETRES, -MILLIMETRES]


def _unit(vectors: Numbers) -> Numbers:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
