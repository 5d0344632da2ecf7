"""Drawn fingers, palms and forearms."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from facepad.simulation import paint
from facepad.simulation.paint import Colour, Field, Picture, chance, log_uniform

Limb = tuple[ArrayLike, float]
"""A path of points, and its width."""


def skin_colour(rng: Generator) -> Colour:
    green = rng.uniform(0.62, 0.84)
    return tuple((np.array([1, green, green * rng.uniform(0.78, 1)]) * rng.uniform(70, 225)).tolist())


def draw_limbs(scene: Picture, limbs: Sequence[Limb], skin: Colour, rng: Generator) -> Picture:
    """Each limb is a lit cylinder, and later ones cover earlier ones."""
    if not limbs:
        return scene
    size = paint.size_of(scene)
    outline = np.zeros(scene.shape[:2], np.uint8)
    light = np.full(scene.shape[:2], 90, np.uint8)
    lamp, depth = rng.normal(0, 0.13, 2), rng.uniform(25, 95)
    for path, width in limbs:
        paint.stroke(outline, path, width, (255,))
        for inset in (0, 0.2, 0.4, 0.6):
            ridge = np.asarray(path) + lamp * width * inset * 2
            paint.stroke(light, ridge, width * (1 - inset), (140 - depth * (1 - inset / 0.6) ** 1.5,))
    softness = min(width for _, width in limbs) / 14
    gain: Field = paint.blur(light, softness).astype(np.float32) / 128
    gain *= 1 + paint.clouds(size, rng, 6) * 0.15 + paint.clouds(size, rng, 36) * rng.uniform(0.02, 0.08)
    flesh = paint.shade(paint.filled(size, skin), gain)
    return paint.over(scene, flesh, paint.opacity_of(paint.blur(outline, softness * rng.random())))


def grip(corners: Field, rng: Generator) -> tuple[list[Limb], list[Limb]]:
    """What is seen behind, and in front of, a held object with these four clockwise corners."""
    lengths = np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1)
    finger = float(lengths.min() * rng.uniform(0.09, 0.24))
    first = int(lengths.argmax() + 2 * rng.integers(2) if chance(rng, 0.7) else rng.integers(4))
    behind: list[Limb] = []
    in_front: list[Limb] = []
    for side, count in ((first % 4, rng.integers(2, 5)), ((first + 2) % 4, rng.choice([0, 1, 1, 3, 4]))):
        start, end = corners[side], corners[(side + 1) % 4]
        along = (end - start) / lengths[side]
        outwards = np.array([along[1], -along[0]]) * finger
        down = (along if along[1] > 0 else -along) * finger
        anchor = (start + end) / 2 + down / finger * lengths[side] * rng.uniform(-0.3, 0.25)
        slant, overlap = rng.uniform(-0.3, 1) + (count == 1), rng.uniform(-0.4, 0.8)
        reach = log_uniform(rng, 0.5, 2.8)
        if count == 1 or (count and chance(rng, 0.6)):
            palm = anchor + down * (count / 2 + slant * (reach + 1)) + outwards * reach * rng.uniform(0.5, 1.3)
            elbow = palm + (outwards * rng.uniform(0, 1.2) + (0, finger)) * 15
            behind.append(([palm, elbow], finger * rng.uniform(2.5, 4)))
        layer = in_front if chance(rng, 0.7) else behind
        for number in range(count):
            edge = anchor + down * number * rng.uniform(1, 1.2)
            tip = edge - outwards * (overlap + rng.normal(0, 0.2))
            knuckle = edge + (outwards + down * (slant + rng.normal(0, 0.12))) * reach
            root = knuckle + (down + outwards * rng.uniform(-0.3, 0.8)) * abs(slant)
            layer.append(([tip, knuckle, root], finger * (1.25 if count == 1 else 1)))
    return behind, in_front


def pinch(corners: Field, rng: Generator) -> tuple[list[Limb], list[Limb]]:
    """One or two hands with their backs to the camera, and their fingers curled over a sheet's edge."""
    middle = corners.mean(0)
    finger = float(np.linalg.norm(corners[1] - corners[0]) * rng.uniform(0.1, 0.22))
    sides = (1, 3) if chance(rng, 0.5) else (int(rng.choice([0, 1, 2, 2, 3])),)
    height, droop = rng.uniform(0.3, 0.8), rng.uniform(-0.1, 0.9)
    behind: list[Limb] = []
    in_front: list[Limb] = []
    for side in sides:
        start, end = sorted(corners[[side, (side + 1) % 4]], key=lambda corner: corner[1])
        outwards = (start + end) / 2 - middle
        outwards = outwards / np.linalg.norm(outwards) + (rng.normal(0, 0.25), droop + rng.normal(0, 0.15))
        outwards *= finger / np.linalg.norm(outwards)
        across = outwards[::-1] * (1, -1) * (-1 if outwards[0] > 0 else 1)
        tips = start + (end - start) * (height + rng.normal(0, 0.07)) - outwards * rng.uniform(0, 1.2)
        length = rng.uniform(1.5, 3.5)
        back = tips + outwards * (length + 1) + across * 0.5
        wrist = back + outwards * 0.8 + (0, finger * 2)
        behind.append(([wrist, wrist + outwards * rng.uniform(0, 8) + (0, finger * 12)], finger * 2.8))
        behind.append(([back, wrist], finger * 3.6))
        layer = in_front if chance(rng, 0.85) else behind
        for offset in (1.5, 0.5, -0.5, -1.5):
            tip = tips + across * offset * 0.95 + outwards * (rng.normal(0, 0.25) + max(offset, 0) * 0.6)
            knuckle = tips + outwards * length * 0.7 + across * (offset * 1.1 - 0.4)
            layer.append(([tip, knuckle, back + across * offset * 0.8], finger))
    return behind, in_front
