"""Faces that no camera saw: portraits through cartoon and painting filters, and flat drawings."""

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import hands, paint
from facepad.simulation.paint import Box, Colour, Field, Picture, Size, chance, log_uniform, random_colour

from .shots import LIPS, Shot

# Mesh points.
_EYES = [33, 160, 158, 133, 153, 144], [362, 385, 387, 263, 373, 380]
_BROWS = [70, 63, 105, 66, 107], [336, 296, 334, 293, 300]
_NOSE = [6, 4, 98, 2, 327]


def filtered(rgb: Picture, face: float, rng: Generator) -> Picture:
    """The photo as a cartoon, a painting or a pencil sketch. `face` is its face's width."""
    style = rng.choice(["outlined", "flat", "watercolour", "pencil", "comic"], p=[0.36, 0.22, 0.2, 0.1, 0.12])
    if style == "watercolour":
        return cv2.stylization(rgb, sigma_s=rng.uniform(20, 120), sigma_r=rng.uniform(0.15, 0.6))
    if style == "pencil":
        return cv2.pencilSketch(rgb, sigma_s=rng.uniform(30, 80), sigma_r=0.07, shade_factor=rng.uniform(0.03, 0.08))[1]
    smooth = rgb
    for _ in range(rng.integers(1, 5)):
        smooth = cv2.bilateralFilter(smooth, 7, rng.uniform(30, 150), 7)
    if style == "flat" or chance(rng, 0.5):
        smooth = _posterised(smooth, rng)
    smooth = paint.saturate(smooth, rng.uniform(1, 1.5))
    if style == "flat":
        return smooth
    grey = cv2.medianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), int(rng.choice([3, 5, 7])))
    if style == "comic":
        paper = 255 - cv2.dilate(cv2.Canny(grey, low := rng.uniform(20, 60), low * 2.5), np.ones((2, 2), np.uint8))
    else:
        block = 2 * max(round(face * rng.uniform(0.02, 0.06)), 3) + 1
        paper = cv2.adaptiveThreshold(
            grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, block, rng.uniform(2, 8)
        )
    return paint.shade(smooth, paint.opacity_of(paper))


def _posterised(rgb: Picture, rng: Generator) -> Picture:
    if chance(rng, 0.5):
        step = int(rng.integers(28, 70))
        return (rgb // step * step + np.float32(step / 2)).clip(0, 255).astype(np.uint8)
    pixels = rgb.reshape(-1, 3).astype(np.float32)
    cv2.setRNGSeed(int(rng.integers(2**31)))
    until = (cv2.TERM_CRITERIA_MAX_ITER, 6, 0)
    palette = cv2.kmeans(pixels[::23], int(rng.integers(5, 13)), None, until, 1, cv2.KMEANS_PP_CENTERS)[2]
    nearest = (pixels @ palette.T - (palette**2).sum(1) / 2).argmax(1)
    return palette.astype(np.uint8)[nearest].reshape(rgb.shape)


def drawn(shot: Shot, backdrop: Picture, box: Box, rng: Generator) -> Picture:
    """An avatar in flat colours, with the proportions of the shot's face."""
    face, centre = box[2], np.add(box[:2], box[2] / 2)
    mesh = (shot.mesh[:, :2] - shot.box[:2]) * (face / shot.box[2]) + box[:2]
    size = paint.size_of(backdrop)
    canvas = backdrop.copy() if chance(rng, 0.25) else paint.filled(size, random_colour(rng, 60, 255, 1))
    skin, hair, ink = hands.skin_colour(rng), random_colour(rng, 10, 160, 0.8), random_colour(rng, 0, 50)
    line = face * log_uniform(rng, 0.008, 0.03)
    is_outlined = chance(rng, 0.5)

    def shape(points: Field, colour: Colour) -> None:
        paint.polygon(canvas, points, colour)
        if is_outlined:
            paint.stroke(canvas, [*points, points[0]], line, ink)

    def oval(middle: Field, across: float, down: float, colour: Colour) -> None:
        turn = np.linspace(0, 2 * np.pi, 32)
        shape(middle + np.stack([np.cos(turn) * across, np.sin(turn) * down], 1) * face, colour)

    oval(np.add(centre, (0, face * rng.uniform(-0.3, 0))), rng.uniform(0.45, 0.62), rng.uniform(0.5, 0.8), hair)
    oval(np.add(centre, (0, face * 1.7)), rng.uniform(0.8, 1.3), rng.uniform(0.9, 1.1), random_colour(rng, 20, 255, 1))
    oval(np.add(centre, (0, face * 0.5)), 0.2, 0.35, np.multiply(skin, 0.88).tolist())
    shape(cv2.convexHull(mesh.astype(np.float32))[:, 0], skin)
    eye_size, iris = log_uniform(rng, 1, 1.9), random_colour(rng, 10, 140, 1)
    for eye, brow in zip(_EYES, _BROWS, strict=True):
        middle = mesh[eye].mean(0)
        oval(middle, 0.08 * eye_size**0.5, 0.035 * eye_size, (250, 250, 250))
        oval(middle, 0.032 * eye_size, 0.032 * eye_size, iris)
        paint.stroke(canvas, mesh[brow], line * 2, hair)
    paint.stroke(canvas, mesh[_NOSE[rng.integers(3) :]], line, np.multiply(skin, rng.uniform(0.3, 0.8)).tolist())
    shape(mesh[LIPS], (rng.uniform(130, 230), rng.uniform(40, 110), rng.uniform(50, 110)))
    return _shaded(canvas, size, rng) if chance(rng, 0.4) else canvas


def _shaded(canvas: Picture, size: Size, rng: Generator) -> Picture:
    return paint.shade(canvas, 1 + paint.clouds(size, rng, int(rng.integers(3, 12))) * rng.uniform(0.02, 0.1))
