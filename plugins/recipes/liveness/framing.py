"""Where the face is in a frame, and how much is seen around it."""

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import paint
from facepad.simulation.paint import Box, Picture, Size, chance, log_uniform

CLOSE_SHARE = 0.42
WIDEST = 4.1
"""In faces. No network sees further."""


def random_framing(rng: Generator) -> tuple[Size, Box]:
    """From a phone held close, mostly upright, to a webcam across a desk."""
    is_close = chance(rng, CLOSE_SHARE)
    short = rng.uniform(1.1, 2.2) if is_close else rng.uniform(2.2, 4.6)
    faces = np.minimum([short * rng.choice([1, 4 / 3, 4 / 3, 4 / 3, 16 / 9]), short], WIDEST)
    faces = faces[::-1] if chance(rng, 0.8 if is_close else 0.35) else faces
    face = min(log_uniform(rng, 220, 420) / np.sqrt(faces.prod()), 176)
    x, y = (faces - 1) * face * rng.beta(5, 5, 2)
    width, height = (faces * face).round().astype(int).tolist()
    return (width, height), (x, y, face, face)


def reframed(rgb: Picture, box: Box, rng: Generator) -> tuple[Picture, Box]:
    """A picture cut at random and perhaps mirrored. Half keep their own pixels; the rest are reduced and turned."""
    x, y, side, _ = box
    whole, centre = np.array(paint.size_of(rgb)), np.array([x, y]) + side / 2
    size, target = random_framing(rng)
    extent = np.minimum(np.array(size) / target[2] * side, whole * rng.uniform(0.92, 1, 2))
    corner = np.clip(centre - extent * np.add(target[:2], target[2] / 2) / size, 0, whole - extent).astype(int)
    scale, angle = (1, 0) if chance(rng, 0.5) else (min(target[2] / side, 1), rng.normal(0, 3))
    move = cv2.getRotationMatrix2D(centre.tolist(), angle, scale)
    centre_after = (centre - corner) * scale
    move[:, 2] += centre_after - centre
    rgb = cv2.warpAffine(rgb, move, (extent * scale).astype(int).tolist(), borderMode=cv2.BORDER_REFLECT)
    side *= scale
    x, y = centre_after - side / 2
    if chance(rng, 0.5):
        rgb, x = cv2.flip(rgb, 1), rgb.shape[1] - x - side
    return rgb, (x, y, side, side)


def cut_close(rgb: Picture, box: Box, share: float) -> tuple[Picture, Box]:
    """Cut to 3:4 around the face, whose cheeks then take `share` of the width, as far as the picture allows."""
    x, y, side, _ = box
    whole = np.array(paint.size_of(rgb))
    extent = np.array([1, 4 / 3]) * side * 0.83 / share
    extent = (extent * min(1, *(whole / extent))).astype(int)
    left, top = np.clip(np.array([x, y]) + side / 2 - extent / 2, 0, whole - extent).astype(int)
    return np.ascontiguousarray(rgb[top : top + extent[1], left : left + extent[0]]), (x - left, y - top, side, side)
