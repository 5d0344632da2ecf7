"""Simulated footage for challenges: a scan, or a photo of it, moved in front of a camera with perspective."""

import functools

import cv2
import numpy as np

from facepad._scans.posing import pose_scan

SCANS = "james/james.obj", "lee-perry-smith/LeePerrySmith.glb"
SIDE = 288
DISTANCE = 1.4
"""In widths of the scan's front view, which is about 28 cm: so 40 cm, an arm's length."""
BACKGROUND = (170, 180, 200)


def rays(yaw, pitch, pivot_depth):
    """The camera's place and its rays, on the subject's axes. A positive yaw is to the subject's own left."""
    turn = cv2.Rodrigues(np.radians([-pitch, 0.0, 0]))[0] @ cv2.Rodrigues(np.radians([0.0, yaw, 0]))[0]
    pivot = np.array([0, 0, pivot_depth])
    pixels = (np.mgrid[:SIDE, :SIDE].T + 0.5) / SIDE - 0.5
    directions = np.dstack([pixels * 1.1, np.full((SIDE, SIDE), DISTANCE)]) @ turn.T
    return pivot + turn @ ([0, 0, -DISTANCE] - pivot), directions


class Head:
    def __init__(self, pipeline, path):
        self._scan = pose_scan(pipeline, path)
        self._has_shut_eyes = pipeline.check(self._scan.front).reason == "eyes_shut"
        self.picture = functools.cache(self._picture)

    def _picture(self, yaw=0, pitch=0):
        points, colors = self._scan.cast(*rays(yaw, pitch, 0.25))
        if self._has_shut_eyes:
            colors = self._with_open_eyes(points, colors)
        return np.where(np.isnan(points), BACKGROUND, colors).astype(np.uint8)

    def _with_open_eyes(self, points, colors):
        """No session ends live on shut eyes, so open ones are painted on the lids."""
        for corners in self._scan.landmarks[[[33, 133], [362, 263]], :2]:
            offsets = (points[..., :2] - corners.mean(0)) / np.linalg.norm(corners[0] - corners[1]) + (0, 0.05)
            in_eye, from_pupil = np.linalg.norm(offsets / (0.48, 0.18), axis=2), np.linalg.norm(offsets, axis=2)
            colors = np.where(in_eye[..., None] < 1, np.where(from_pupil[..., None] < 0.21, 40, 185), colors)
        return colors


def held_photo(photo, yaw=0, pitch=0, bend=(0, 0)):
    """The sheet is z = bend · (x², y²): a bend of 2 is a roll with a radius of 7 cm."""
    origin, directions = rays(yaw, pitch, 0)
    a = directions[..., :2] ** 2 @ bend
    b = 2 * (directions[..., :2] * origin[:2]) @ bend - directions[..., 2]
    c = origin[:2] ** 2 @ bend - origin[2]
    with np.errstate(invalid="ignore"):
        places = origin[:2] + directions[..., :2] * (2 * c / (-b + np.sqrt(b * b - 4 * a * c)))[..., None]
    places = np.nan_to_num((places / 1.1 + 0.5) * SIDE - 0.5, nan=-9).astype(np.float32)
    return cv2.remap(photo, places, None, cv2.INTER_LINEAR, borderValue=BACKGROUND)
