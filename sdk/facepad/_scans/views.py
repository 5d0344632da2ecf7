"""Pictures of a scanned face in several poses and lights, for a matcher that works in 2D."""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from facepad._frames.frame import Frame
from facepad._scans.mesh import Numbers
from facepad._scans.posing import PosedScan

_SIDE = 360
_YAWS = (-25, 0, 25)
_LAMPS = np.array([[-0.7, -0.3, -0.65], [0.7, -0.3, -0.65]])
"""Towards the upper left and the upper right, on the camera's axes."""
_AMBIENT, _GAMMA = 0.3, 2.2


def rendered_views(scan: PosedScan) -> Iterator[tuple[Frame, Numbers]]:
    """Each pose as it was scanned, and the front under each lamp, with the eyes (2, 2) in the picture.

    Lighting every pose would make strangers' templates more alike.
    """
    for yaw in _YAWS:
        axes = Rotation.from_euler("y", yaw, degrees=True).as_matrix() @ scan.view.axes
        view = scan.view._replace(axes=axes)
        points, colors = scan.mesh.under(view, (np.mgrid[:_SIDE, :_SIDE].T + 0.5) / _SIDE)
        eyes = ((scan.found_points[:2] - view.center) @ axes[:2].T / view.width + 0.5) * _SIDE
        normals = _normals((points - view.center) @ axes[2] / view.width * _SIDE)
        lights = [((normals @ lamp).clip(0) + _AMBIENT)[..., None] for lamp in _LAMPS if yaw == 0]
        for light in (1, *lights):
            rgb = (colors * light ** (1 / _GAMMA)).clip(0, 255).astype(np.uint8)
            yield Frame.from_rgb(np.ascontiguousarray(rgb)), eyes


def _normals(depth: Numbers) -> Numbers:
    """(H, W) in pixels, with NaN off the scan -> (H, W, 3), towards the camera."""
    down, across = (cv2.GaussianBlur(np.nan_to_num(slope).clip(-5, 5), (0, 0), 1.5) for slope in np.gradient(depth))
    normals = np.dstack([across, down, -np.ones_like(depth)])
    return normals / np.linalg.norm(normals, axis=2, keepdims=True)
