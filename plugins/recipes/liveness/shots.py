"""A training picture, with the maps that let its person be cut out and relit."""

from dataclasses import dataclass

import cv2
import numpy as np

from facepad.simulation import paint
from facepad.simulation.paint import Box, Field, Picture

FACE_PIXELS = 176
# Mesh points around the moustache and jaw, and around the lips.
BEARD = [93, 132, 58, 172, 150, 176, 152, 400, 379, 397, 288, 361, 323, 411, 426, 2, 206, 187]
LIPS = [61, 40, 0, 270, 291, 321, 17, 91]


@dataclass(frozen=True)
class Shot:
    """The maps are float16, so that a thousand shots fit in memory."""

    rgb: Picture
    box: Box
    mesh: Field
    person: Field
    """Opacity."""
    slopes: tuple[Field, Field]
    """How far the face turns to the right and downwards."""
    hair: Field
    beard: Field


def make_shot(rgb: Picture, box: Box, mesh: Field, segmenter: cv2.dnn.Net) -> Shot:
    scale = min(FACE_PIXELS / box[2], 1)
    rgb, mesh = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), mesh * scale
    side, size = box[2] * scale, paint.size_of(rgb)
    box = box[0] * scale, box[1] * scale, side, side
    segmenter.setInput(cv2.dnn.blobFromImage(rgb, 1 / 255, (256, 256)))
    person = np.clip(cv2.resize(segmenter.forward()[0, 0], size) * 3 - 1.8, 0, 1)

    def area(points: Field, softness: float) -> Field:
        mask = np.zeros(rgb.shape[:2], np.uint8)
        paint.polygon(mask, points, (255,))
        return paint.opacity_of(paint.blur(mask, side * softness))

    face = area(cv2.convexHull(mesh[:, :2].astype(np.float32))[:, 0], 0.04)
    above_ears = np.clip((box[1] + 0.4 * side - np.arange(size[1])) / (0.15 * side), 0, 1)[:, None]
    hair = np.clip(1 - 2 * face, 0, 1) * above_ears
    beard = area(mesh[BEARD, :2], 0.035) * (1 - area(mesh[LIPS, :2], 0.012))
    maps = np.array([person, hair, beard, *_slopes(mesh, size, side)], np.float16)
    return Shot(rgb, box, mesh, maps[0], (maps[3], maps[4]), maps[1], maps[2])


def _slopes(mesh: Field, size: paint.Size, side: float) -> tuple[Field, Field]:
    """The gradient of the mesh's depth, spread over the picture by normalised convolution."""
    depth, weight = np.zeros((2, size[1], size[0]), np.float32)
    x, y = np.clip(mesh[:, :2].round(), 0, np.subtract(size, 1)).astype(int).T
    depth[y, x], weight[y, x] = mesh[:, 2] - mesh[:, 2].max(), 1
    spread = [paint.blur(a, side / 16) + paint.blur(a, side / 6) / 8 for a in (depth, weight)]
    down, right = np.gradient(paint.blur(spread[0] / (spread[1] + 1e-5), side / 30))
    return np.tanh(right), np.tanh(down)


def scraps(shot: Shot) -> list[Picture]:
    """The busy parts beside and below the face: real shelves, curtains, flags and clothes."""
    x, y, side = (round(value) for value in shot.box[:3])
    parts = shot.rgb[:, : max(x - side // 8, 0)], shot.rgb[:, x + side + side // 8 :], shot.rgb[y + side + side // 8 :]
    large = [part for part in parts if min(part.shape[:2]) >= 72]
    return [part for part in large if np.abs(cv2.Laplacian(part, cv2.CV_32F)).mean() > 2]
