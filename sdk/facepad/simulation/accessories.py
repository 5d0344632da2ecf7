"""Glasses, masks and fringes, painted on a face by its 468 MediaPipe landmarks (468, 3), in any pose.

One accessory looks the same on everybody. Lengths are in distances between the outer corners of the eyes.
"""

from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import paint
from facepad.simulation.paint import Colour, Field, Picture, chance, log_uniform, random_colour

BLACK = (15, 15, 17)
_JAW = [234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152, 377, 400, 378, 379, 365, 397, 288, 361, 323, 454]
_MASK_TOPS = ([345, 347, 349, 6, 120, 118, 116], [352, 330, 277, 197, 47, 101, 123], [352, 266, 5, 36, 123])
_CLOTH = 256


class Glasses(NamedTuple):
    colour: Colour = BLACK
    thickness: float = 0.055
    half_width: float = 0.29
    half_height: float = 0.21
    squareness: float = 2.0
    """The lenses are superellipses: 2 is oval, and 5 nearly a rectangle."""
    drop: float = 0.0
    """How far the lenses' centres are below the eyes."""
    tint: float = 0.0
    """The lenses' opacity; sunglasses have about 0.8."""

    @classmethod
    def random(cls, rng: Generator) -> Self:
        colour = random_colour(rng, 5, 50) if chance(rng, 0.5) else random_colour(rng, 50, 250, 0.7)
        shape = rng.uniform([0.03, 0.26, 0.15, 2, -0.02], [0.09, 0.32, 0.28, 5, 0.08]).tolist()
        tint = rng.uniform(0.1, 0.9) if chance(rng, 0.2) else 0.0
        return cls(colour, *shape)._replace(tint=tint)

    def paint(self, rgb: Picture, landmarks: Field) -> Picture:
        """Return a copy of the picture in which the face wears them."""
        origin, axes = _head_axes(landmarks)
        turn = np.linspace(0, 2 * np.pi, 65)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        rim = np.sign(circle) * abs(circle) ** (2 / self.squareness) * [self.half_width, self.half_height]
        centre, width = self.half_width + 0.07, self.thickness * np.linalg.norm(axes[0])
        frames, lenses = np.zeros((2, *rgb.shape[:2]), np.uint8)

        def placed(points: Field) -> Field:
            return (origin + [0, self.drop, -0.27] @ axes + points @ axes[:2])[:, :2]

        for side, temple in ((-1, 127), (1, 356)):
            lens = placed(rim + np.array([side * centre, 0]))
            hinge = placed(np.array([[side * (centre + self.half_width), -0.03]]))[0]
            paint.polygon(lenses, lens, [255])
            paint.stroke(frames, lens, width, [255])
            if side * axes[0, 2] < 0.2 * np.linalg.norm(axes[0]):  # the far arm is behind the head
                paint.stroke(frames, [hinge, landmarks[temple, :2]], width, [255])
        paint.stroke(frames, placed(np.array([[-0.07, -0.03], [0, -0.05], [0.07, -0.03]])), width, [255])
        tinted = paint.veil(rgb, BLACK, paint.opacity_of(lenses) * self.tint)
        return paint.veil(tinted, self.colour, paint.opacity_of(frames))


class Mask(NamedTuple):
    colour: Colour = BLACK
    top: int = 0
    """0 reaches the bridge of the nose, 1 its middle, and 2 its tip."""
    pleats: float = 0.0
    """The contrast of its folds, up to about 0.3."""
    pattern: float = 0.0
    """The contrast of its print, up to about 0.5."""
    seed: int = 0

    @classmethod
    def random(cls, rng: Generator) -> Self:
        colour = random_colour(rng, 5, 50) if chance(rng, 0.3) else random_colour(rng, 60, 250, 0.5)
        pleats, pattern = (rng.uniform(0.05, most) if chance(rng, 0.5) else 0.0 for most in (0.3, 0.5))
        return cls(colour, int(rng.integers(len(_MASK_TOPS))), pleats, pattern, int(rng.integers(2**31)))

    def paint(self, rgb: Picture, landmarks: Field) -> Picture:
        """Return a copy of the picture in which the face wears it."""
        rng, size = np.random.default_rng(self.seed), (_CLOTH, _CLOTH)
        folds = (paint.ramp(size, np.pi / 2) * rng.uniform(8, 16) + paint.clouds(size, rng, 4) * 0.15) % 1 - 0.5
        motif = np.tanh(paint.clouds(size, rng, round(log_uniform(rng, 12, 60))) * 3)
        cloth = paint.shade(paint.filled(size, self.colour), 1 + folds * self.pleats * 2 + motif * self.pattern)
        covered = np.zeros(rgb.shape[:2], np.uint8)
        paint.polygon(covered, landmarks[_JAW + _MASK_TOPS[self.top], :2], [255])
        paint.polygon(covered, cv2.convexHull(landmarks[[5, 4, 1, 0, 17, 152, 205, 425], :2].copy())[:, 0], [255])
        return paint.over(rgb, _laid_on(cloth, rgb, landmarks, down=0.6), paint.opacity_of(covered))


class Fringe(NamedTuple):
    colour: Colour = (45, 32, 25)
    gap: float = 0.2
    """How far above the eyes it ends."""
    sweep: float = 0.0
    """How far the strands lean sideways."""
    seed: int = 0

    @classmethod
    def random(cls, rng: Generator) -> Self:
        colour = np.array([1, 0.78, 0.58]) * log_uniform(rng, 25, 210)
        return cls(colour.tolist(), rng.uniform(0.08, 0.35), rng.normal(0, 0.2), int(rng.integers(2**31)))

    def paint(self, rgb: Picture, landmarks: Field) -> Picture:
        """Return a copy of the picture in which the face wears it."""
        rng, (origin, axes) = np.random.default_rng(self.seed), _head_axes(landmarks)
        picture, along = rgb.copy(), np.linspace(0, 1, 8)
        for start in rng.uniform(-0.6, 0.6, 500):
            across = start * (0.7 + 0.5 * along) + (self.sweep + rng.normal(0, 0.04)) * (along**2 - 0.5)
            down = -0.95 + along * (0.95 - self.gap - rng.exponential(0.06))
            strand = origin + np.column_stack([across, down, 0.7 * across**2 - 0.27]) @ axes
            shade = np.multiply(self.colour, rng.uniform(0.6, 1.2)).tolist()
            paint.stroke(picture, strand[:, :2], 0.012 * float(np.linalg.norm(axes[0])), shade)
        return picture


def _head_axes(landmarks: Field) -> tuple[Field, Field]:
    """The point between the eyes (3,), and rows (3, 3) that point across the face, down it, and into it."""
    across = landmarks[263] - landmarks[33]
    inwards = np.cross(across, landmarks[152] - landmarks[10])
    axes = np.array([across, np.cross(inwards, across), inwards])
    return landmarks[[33, 263]].mean(0), axes * np.linalg.norm(across) / np.linalg.norm(axes, axis=1, keepdims=True)


def _laid_on(cloth: Picture, rgb: Picture, landmarks: Field, down: float) -> Picture:
    """The cloth, two lengths wide and with its middle so far `down` the face, in the picture's frame."""
    origin, axes = _head_axes(landmarks)
    corner = origin + np.array([-1, down - 1, -0.3]) @ axes
    matrix = np.column_stack([axes[:2, :2].T * 2 / _CLOTH, corner[:2]])
    return cv2.warpAffine(cloth, matrix, paint.size_of(rgb), borderMode=cv2.BORDER_REFLECT)
