"""Drawn fingers, palms and forearms."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from facepad.simulation import paint
from facepad.simulation.paint import Colour, Field, Picture, chance

Limb = tuple[ArrayLike, float]
"""A path of points, and its width."""


def skin_colour(rng: Generator) -> Colour:
    green = rng.uniform(0.62, 0.84)
    return tuple((np.array([1, green, green * rng.uniform(0.78, 1)]) * rng.uniform(60, 215)).tolist())


def draw_limbs(scene: Picture, limbs: Sequence[Limb], skin: Colour, rng: Generator) -> Picture:
    """Each limb is a lit cylinder, and later ones cover earlier ones."""
    if not limbs:
        return scene
    size = paint.size_of(scene)
    outline = np.zeros(scene.shape[:2], np.uint8)
    light = np.full(scene.shape[:2], 90, np.uint8)
    lamp, depth = rng.normal(0, 0.13, 2), rng.uniform(25, 70)
    for path, width in limbs:
        paint.stroke(outline, path, width, (255,))
        for inset in (0, 0.3, 0.6):
            ridge = np.asarray(path) + lamp * width * inset * 2
            paint.stroke(light, ridge, width * (1 - inset), (140 - depth * (1 - inset / 0.6),))
    softness = min(width for _, width in limbs) / 10
    gain: Field = paint.blur(light, softness).astype(np.float32) / 128
    gain *= 1 + paint.clouds(size, rng, 6) * 0.12 + paint.clouds(size, rng, 30) * 0.04
    flesh = paint.shade(paint.filled(size, skin), gain)
    return paint.over(scene, flesh, paint.opacity_of(paint.blur(outline, softness * rng.random())))


def grip(corners: Field, rng: Generator) -> tuple[list[Limb], list[Limb]]:
    """What is seen behind, and in front of, a held object with these four clockwise corners."""
    lengths = np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1)
    finger = float(lengths.min() * rng.uniform(0.1, 0.26))
    long_side = int(lengths.argmax() if chance(rng, 0.75) else rng.integers(4))
    first = (long_side + 2 * rng.integers(2)) % 4
    behind: list[Limb] = []
    in_front: list[Limb] = []
    for side, count in ((first, rng.integers(2, 5)), ((first + 2) % 4, rng.choice([0, 1, 1, 1, 4]))):
        start, end = corners[side], corners[(side + 1) % 4]
        along = (end - start) / lengths[side]
        outwards = np.array([along[1], -along[0]])
        down = along if along[1] > 0 else -along
        anchor = (start + end) / 2 + down * lengths[side] * rng.uniform(-0.3, 0.25)
        slant, overlap = rng.uniform(0, 1.2) + (count == 1), rng.uniform(-0.4, 0.7)
        if count == 1 or chance(rng, 0.4):
            palm = anchor + (down * rng.uniform(2, 4) + outwards * rng.uniform(-0.5, 1.5)) * finger
            elbow = palm + (outwards * rng.uniform(0, 1.2) + (0, 1)) * finger * 15
            behind.append(([palm, elbow], finger * rng.uniform(2.5, 4)))
        layer = in_front if chance(rng, 0.65) else behind
        for number in range(count):
            edge = anchor + down * finger * number * rng.uniform(1.05, 1.3)
            tip = edge - outwards * finger * (overlap + rng.normal(0, 0.15))
            knuckle = edge + (outwards + down * slant) * finger * rng.uniform(0.5, 1.3)
            root = knuckle + (down + outwards * rng.uniform(-0.3, 0.8)) * finger * slant
            layer.append(([tip, knuckle, root], finger * (1.25 if count == 1 else 1)))
    return behind, in_front
