"""Hard cases for relight3d, made from the London set: shared accessories, poor cameras and a hard side light."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from facepad import Frame, Pipeline
from facepad._frames.pictures import read_rgb
from facepad._scans.heads import head_from_photo
from facepad._scans.studio import SimulatedSubject
from facepad.simulation import paint, simulate_camera
from facepad.simulation.accessories import BLACK, Fringe, Glasses, Mask
from facepad.simulation.paint import Field, Picture

Painter = Callable[[Picture, Field], Picture]
SIDE = 540


class Shot(NamedTuple):
    person: str
    rgb: Picture
    eyes: Field | None = None
    """Given where the detector would miss a face that is half in the dark."""


def compared(model: Pipeline, gallery: list[Shot], probes: list[Shot]) -> tuple[Field, Field]:
    """Each probe's best similarity to its owner (P,), NaN with no owner, and those to strangers (P, T).

    The quality gates are off, so that the matcher alone decides. A probe with no face scores minus infinity, as do
    the places in the second array that are not a stranger's. No picture is compared with itself.
    """
    check = functools.partial(model.check, ignore_quality=True)
    made = [(shot, check(Frame.from_rgb(shot.rgb), points=shot.eyes, enroll=True).template) for shot in gallery]
    enrolled, templates = zip(*(pair for pair in made if pair[1]), strict=True)
    rows = [check(Frame.from_rgb(s.rgb), points=s.eyes, templates=templates).similarities for s in probes]
    scores = np.array([row or [-np.inf] * len(templates) for row in rows])
    is_own = np.array([[probe.person == shot.person for shot in enrolled] for probe in probes])
    is_other_picture = np.array([[probe is not shot for shot in enrolled] for probe in probes])
    own = np.fmax.reduce(np.where(is_own & is_other_picture, scores, np.nan), 1)
    return own, np.where(is_own, -np.inf, scores)


def photo(person: Path, name: str) -> Shot:
    return Shot(
        person.name, cv2.resize(read_rgb(person / f"{name}.jpg")[0], (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    )


def wearing(model: Pipeline, shots: list[Shot], painter: Painter) -> list[Shot]:
    return [s._replace(rgb=painter(s.rgb, model.check(Frame.from_rgb(s.rgb)).face.landmarks)) for s in shots]


def filmed(shots: list[Shot], rng: Generator) -> list[Shot]:
    """Each through a camera of its own."""
    return [shot._replace(rgb=simulate_camera(paint.resize(shot.rgb, (400, 400)), rng)) for shot in shots]


def familiar(rng: Generator, count: int) -> Iterator[tuple[str, Painter]]:
    """The kinds that the skin network learnt from: the plain black one, then new styles."""
    for name, kind in {"glasses": Glasses, "mask": Mask, "fringe": Fringe}.items():
        yield from ((name, style.paint) for style in [kind(), *(kind.random(rng) for _ in range(count - 1))])


def cat_eye_glasses(rgb: Picture, landmarks: Field) -> Picture:
    """Swept up at the corners, with a double bridge and a glint on each lens."""
    picture, (right, left) = rgb.copy(), landmarks[[33, 263], :2]
    outline = np.array(
        [[0.08, -0.1], [0.35, -0.17], [0.72, -0.26], [0.6, 0.1], [0.4, 0.22], [0.16, 0.16], [0.08, -0.1]]
    )
    axes = np.array([left - right, (left - right) @ [[0, 1], [-1, 0]]])
    parts = [(outline, 0.06, (70, 20, 30)), ([[0.42, -0.08], [0.52, 0.03]], 0.05, (240, 245, 250))]
    parts += [([[0, height], [0.1, height]], 0.03, (70, 20, 30)) for height in (-0.12, -0.03)]
    for points, width, colour in parts:
        for side in (-1, 1):
            path = (left + right) / 2 + np.multiply(points, [side, 1]) @ axes
            paint.stroke(picture, path, width * np.linalg.norm(axes[0]), colour)
    return picture


def respirator(rgb: Picture, landmarks: Field) -> Picture:
    """A white cup with a valve, lettering and straps."""
    picture, points = rgb.copy(), landmarks[:, :2]
    size = np.linalg.norm(points[33] - points[263])
    for strap in ([205, 234], [425, 454], [210, 58], [430, 288]):
        paint.stroke(picture, points[strap], size * 0.05, (230, 200, 60))
    paint.polygon(picture, points[[197, 329, 411, 364, 377, 148, 135, 187, 100]], (235, 235, 230))
    paint.stroke(picture, points[[14, 14]], size * 0.35, BLACK)
    cv2.putText(picture, "FFP2", (points[2] - [size * 0.3, 0]).astype(int).tolist(), 0, size / 130, BLACK, 2)
    return picture


def checked_scarf(rgb: Picture, landmarks: Field) -> Picture:
    left, top = landmarks[5, :2]
    y, x = (np.mgrid[: rgb.shape[0], : rgb.shape[1]].T - [top, left]).T / abs(landmarks[33, 0] - landmarks[263, 0])
    cloth = (0.4 + 0.3 * (x * 5 % 1 > 0.5) + 0.3 * (y * 5 % 1 > 0.5))[..., None] * [200, 150, 120]
    return np.where(((y > -0.2 * x * x) & (abs(x) < 0.9))[..., None], cloth.astype(np.uint8), rgb)


UNFAMILIAR = {"cat-eye glasses": cat_eye_glasses, "respirator": respirator, "checked scarf": checked_scarf}
"""Kinds that nothing was trained or tuned on."""


def side_lit(model: Pipeline, person: Path, name: str, rng: Generator, count: int) -> list[Shot]:
    """The photo on its relief, under one lamp 50° to 100° to the side, through a noisy camera that clips."""
    subject, shots = SimulatedSubject(head_from_photo(model, person / f"{name}.jpg")), []
    for index in range(count):
        angles = rng.uniform(-45, 20), rng.uniform(50, 100) * (-1) ** index
        lamp = Rotation.from_euler("xy", angles, degrees=True).apply([0, 0, -1])
        rgb, points = subject.photograph(np.eye(3), subject.lit(np.eye(3), lamp, paint.log_uniform(rng, 0.003, 0.05)))
        rgb = paint.tone(paint.blur(rgb, 0.7), gain=rng.uniform(0.9, 1.8), gamma=rng.uniform(1, 2))
        rgb = cv2.add(rgb, rng.normal(0, rng.uniform(1, 5), (*rgb.shape[:2], 1)).repeat(3, 2), dtype=cv2.CV_8U)
        eyes = points[:4].reshape(2, 2, 2).mean(1)
        shots.append(Shot(person.name, paint.saturate(rgb, rng.integers(2)), eyes if np.isfinite(eyes).all() else None))
    return shots
