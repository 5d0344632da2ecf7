"""A random camera, from a clean phone's to a poor webcam's."""

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import paint
from facepad.simulation.paint import Picture, chance, log_uniform, random_colour


def simulate_camera(rgb: Picture, rng: Generator) -> Picture:
    """Pass a picture through a random lens, sensor and encoder.

    Args:
        rgb: A uint8 picture of shape (height, width, 3), at least 16 pixels a side.
        rng: The source of every random choice.

    Returns:
        A picture of the same size, in which nothing has moved.

    Raises:
        ValueError: The picture is not valid.
    """
    paint.require_picture(rgb)
    poorness = rng.uniform(0.15, 1)
    picture = _lens(np.ascontiguousarray(rgb), rng, poorness)
    picture = paint.saturate(picture, np.exp(rng.normal(-0.1, 0.25) * poorness))
    warmth, green = rng.normal(0, 0.07), rng.normal(0, 0.022)
    picture = paint.tone(
        picture,
        gain=np.exp((rng.normal(0.02, 0.22) + np.array([warmth, green, -warmth])) * poorness),
        gamma=np.exp(rng.normal(0, 0.2) * poorness),
        contrast=rng.uniform(-0.3, 0.8) * poorness,
        black=rng.uniform(0, 0.35) ** 2 * poorness,
    )
    picture = _sensor(picture, rng, poorness)
    quality = int(rng.uniform(96 - 50 * poorness, 96))
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))


def _lens(picture: Picture, rng: Generator, poorness: float) -> Picture:
    size = paint.size_of(picture)
    if chance(rng, 0.45 * poorness):  # a smudged lens spreads a bright window or lamp
        haze = paint.spot(size, rng, 0.3, 1.5) * rng.uniform(0.05, 0.45)
        picture = paint.veil(picture, random_colour(rng, 200, 255, 0.1), haze)
    if chance(rng, 0.4 * poorness):
        glow = paint.blur(picture, max(size) * rng.uniform(0.02, 0.1))
        picture = cv2.addWeighted(picture, 1 - (share := rng.uniform(0.05, 0.3)), glow, share, 0)
    if chance(rng, 0.5):
        radius_squared = paint.ramp(size, 0) ** 2 + paint.ramp(size, np.pi / 2) ** 2
        picture = paint.shade(picture, 1.03 - radius_squared * rng.uniform(0, 0.9) * poorness)
    if chance(rng, 0.08):  # shake
        length = max(round(max(size) * rng.uniform(0.005, 0.02)), 1)
        picture = cv2.blur(picture, (length, 1) if chance(rng, 0.6) else (1, length))
    return paint.blur(picture, max(size) * log_uniform(rng, 0.0007, 0.005) * poorness)


def _sensor(picture: Picture, rng: Generator, poorness: float) -> Picture:
    size = paint.size_of(picture)
    grain = paint.clouds(size, rng, *(max(round(n / rng.uniform(1, 1.6)), 1) for n in size))
    blotches = rng.standard_normal((size[1] // 5, size[0] // 5, 3), np.float32) * rng.uniform(0, 0.6)
    noise = cv2.cvtColor(grain, cv2.COLOR_GRAY2RGB) + cv2.resize(blotches, size)
    picture = cv2.add(picture, noise * log_uniform(rng, 0.7, 7) * poorness, dtype=cv2.CV_8U)
    if chance(rng, 0.45):  # sharpening, with its halos
        amount, soft = rng.uniform(0.2, 1.2), paint.blur(picture, rng.uniform(0.7, 1.8))
        picture = cv2.addWeighted(picture, 1 + amount, soft, -amount, 0)
    return picture
