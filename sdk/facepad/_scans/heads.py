"""Simulated heads, each a picture laid over a relief. They are drawn at random, or raised from a photo.

The axes and the unit are those of `landmarks.TYPICAL`.
"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from scipy.interpolate import RBFInterpolator

from facepad._frames.frame import Bytes, Frame
from facepad._frames.pictures import read_rgb
from facepad._runtime.pipeline import Pipeline
from facepad._scans.landmarks import TYPICAL
from facepad._scans.mesh import Numbers
from facepad.errors import InputError
from facepad.simulation.paint import clouds

SIDE, HALF_WIDTH = 384, 1.5
X, Y = ((np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE * 2 * HALF_WIDTH - HALF_WIDTH).astype(np.float32)[::-1]
_NINE_OF_MEDIAPIPE = [33, 133, 362, 263, 1, 98, 327, 61, 291]


class Head(NamedTuple):
    picture: Bytes
    """(SIDE, SIDE, 3): the skin's own colour."""
    depth: Numbers
    """(SIDE, SIDE), and NaN off the head."""
    landmarks: Numbers
    """(9, 2)."""


def to_pixels(places: Numbers) -> Numbers:
    return (places / HALF_WIDTH + 1) * SIDE / 2 - 0.5


def drawn_head(rng: Generator) -> Head:
    """Nobody's face."""

    def near(value: float, spread: float = 0.1) -> float:
        return value * (1 + rng.uniform(-spread, spread))

    def spread_over(cells: int) -> Numbers:
        return clouds((SIDE, SIDE), rng, cells)

    x, y = X + spread_over(6) * 0.012, Y + spread_over(6) * 0.012

    def bump(across: float, down: float, width: float, height: float, bend: float = 0, power: float = 1) -> Numbers:
        """1 at its middle, on both sides of the face. A greater `power` gives it a sharper edge."""
        sideways = (abs(x) - across) / width
        return np.exp(
            -((sideways**2 + ((y - down - bend * sideways**2) / height) ** 2).clip(0, 9) ** power).clip(0, 50)
        )

    eye_x, eye_y, eye_width, eye_height = near(0.345, 0.05), near(-0.35), near(0.15), near(0.052, 0.2)
    nose_y, nose_width, mouth_y, mouth_width = near(0.06, 0.6), near(0.15, 0.2), near(0.39), near(0.27, 0.15)
    brow_y, lip = eye_y - near(0.18, 0.2), near(0.055, 0.3)
    outline = (x / (near(0.84, 0.06) - 0.13 * y.clip(0))) ** 2 + ((y + 0.25) / near(1.17, 0.04)) ** 2
    ridge = np.interp(y, [eye_y - 0.1, nose_y, nose_y + 0.11], [0, near(0.3, 0.25), 0])
    depth = (
        0.82
        - 0.88 * np.sqrt((1 - outline**1.3).clip(0))
        - cv2.GaussianBlur(ridge, (0, 0), 3) * np.exp(-((x / 0.1) ** 2))
        - 0.09 * bump(nose_width * 0.8, nose_y + 0.02, 0.06, 0.06)
        + near(0.08, 0.4) * bump(eye_x - 0.04, eye_y, 0.2, 0.11)
        - near(0.04, 0.5) * bump(0.42, 0, 0.2, 0.2)
        - 0.07 * bump(0, mouth_y, mouth_width, 0.11)
        - near(0.14, 0.4) * bump(0, 0.72, 0.25, 0.13)
        + spread_over(10) * 0.006
    )

    skin = np.array([225, 175, 150]) * rng.uniform(0.5, 1) ** np.array([1, 1.2, 1.35])
    hair, iris = np.array([70, 48, 32]) * rng.uniform(0.3, 1.3), rng.uniform([40, 30, 20], [80, 70, 70])
    picture = skin * (1 + (spread_over(12) + spread_over(40) + spread_over(110)) * 0.016)[..., None]
    eye = bump(eye_x, eye_y, eye_width, eye_height, 0.012, 5)
    layers = [
        (skin * 0.6, (spread_over(70) - 2.2).clip(0, 0.8)),
        (skin * 0.7, bump(eye_x - 0.03, eye_y - 0.02, 0.19, 0.1) * 0.7),
        (skin * 0.7, bump(nose_width * 0.4, nose_y + 0.08, nose_width, 0.04, -0.04) * 0.8),
        (hair, bump(eye_x, brow_y, near(0.2), near(0.035, 0.4), near(0.035, 0.7), 2) * (0.85 + spread_over(120) * 0.1)),
        (hair * 0.5, bump(eye_x, eye_y - 0.012, eye_width * 1.1, eye_height * 1.1, 0.015, 4)),
        (np.array([205, 198, 192]), eye),
        (iris, bump(eye_x, eye_y - 0.008, 0.064, 0.064, power=6) * eye),
        (np.array([10, 10, 10]), bump(eye_x, eye_y - 0.008, 0.026, 0.026, power=4)),
        (skin * 0.25, bump(nose_width * 0.55, nose_y + 0.07, 0.04, 0.02, power=2)),
        (skin * [0.85, 0.6, 0.65], bump(0, mouth_y + 0.005, mouth_width, lip * 1.4, power=3)),
        (skin * 0.25, bump(0, mouth_y, mouth_width, 0.01, rng.uniform(-0.02, 0.01), 2)),
        (hair * (1 + spread_over(90)[..., None] * 0.2), ((x * x * 0.55 - y - near(1.0, 0.07)) * 20).clip(0, 1)),
    ]
    for color, opacity in layers:
        picture += (color - picture) * opacity[..., None]
    across = [-eye_x - eye_width, eye_width - eye_x, eye_x - eye_width, eye_x + eye_width, 0]
    across += [-nose_width, nose_width, -mouth_width, mouth_width]
    landmarks = np.column_stack([across, [eye_y] * 4 + [nose_y] + [nose_y + 0.06] * 2 + [mouth_y] * 2])
    return Head(picture.clip(0, 255).astype(np.uint8), np.where(outline < 1, depth, np.nan), landmarks)


def head_from_photo(pipeline: Pipeline, photo: Path) -> Head:
    """The relief is the one that the detector sees in a frontal photo."""
    rgb = read_rgb(photo)[0]
    face = pipeline.check(Frame.from_rgb(rgb)).face
    if face is None:
        raise InputError(f"{photo} shows no face.")
    typical = np.array([place[:2] for place in TYPICAL.values()])
    to_head = cv2.estimateAffinePartial2D(face.landmarks[_NINE_OF_MEDIAPIPE, :2], typical, ransacReprojThreshold=9)[0]
    places = face.landmarks[:, :2] @ to_head[:, :2].T + to_head[:, 2]
    to_picture = to_head * SIDE / 2 / HALF_WIDTH + [0, 0, SIDE / 2 - 0.5]
    picture = cv2.warpAffine(rgb, to_picture, (SIDE, SIDE), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    relief = RBFInterpolator(places, face.landmarks[:, 2] * np.linalg.norm(to_head[0, :2]), smoothing=0.002)
    coarse = np.column_stack([cv2.resize(axis, (96, 96)).ravel() for axis in (X, Y)])
    depth = cv2.resize(relief(coarse).reshape(96, 96), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    outside = np.ones((SIDE, SIDE), np.uint8)
    cv2.fillConvexPoly(outside, cv2.convexHull(to_pixels(places).round().astype(np.int32)), 0)
    beyond = cv2.distanceTransform(outside, cv2.DIST_L2, 5) * 2 * HALF_WIDTH / SIDE
    depth = np.where(beyond < 0.08 - Y.clip(-1, 0) * 0.25, depth + beyond**2 * 4, np.nan)
    return Head(np.asarray(picture), depth, places[_NINE_OF_MEDIAPIPE])
