"""Random colours, light and shapes. Pictures are uint8 RGB, and sizes are (width, height)."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Picture = NDArray[Any]
Field = NDArray[Any]
"""One float32 a pixel."""
Size = tuple[int, int]
Box = tuple[float, float, float, float]
"""x, y, width, height."""
Colour = Sequence[float]

LUMA = np.array([0.299, 0.587, 0.114])
LEVELS = np.linspace(0, 1, 256)[:, None]


def require_picture(rgb: Picture) -> None:
    if not (isinstance(rgb, np.ndarray) and rgb.dtype == np.uint8 and rgb.shape[2:] == (3,)):
        raise ValueError("The picture must be a uint8 array shaped height x width x 3 (RGB).")
    if min(rgb.shape[:2]) < 16:
        raise ValueError("The picture must be at least 16 pixels a side.")


def size_of(picture: Picture) -> Size:
    return picture.shape[1], picture.shape[0]


def chance(rng: Generator, probability: float) -> bool:
    return bool(rng.random() < probability)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def random_colour(rng: Generator, low: float = 10, high: float = 245, tint: float = 0.3) -> Colour:
    """A grey between two levels, usually a little tinted and now and then vivid."""
    gains = np.exp(rng.normal(0, tint * rng.uniform(0.1, 1.6), 3))
    return tuple((rng.uniform(low, high) * gains / gains.max()).tolist())


def filled(size: Size, colour: Colour) -> Picture:
    picture = np.empty((size[1], size[0], 3), np.uint8)
    return cv2.rectangle(picture, (0, 0), size, colour, cv2.FILLED)


def resize(picture: Picture, size: Size) -> Picture:
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        half = picture.shape[1] // 2, picture.shape[0] // 2
        picture = cv2.resize(picture, half)  # halving averages, and is far faster than INTER_AREA
    return cv2.resize(picture, size)


def blur(picture: Picture, sigma: float) -> Picture:
    if sigma < 0.3:
        return picture
    if sigma < 3:
        return cv2.GaussianBlur(picture, (0, 0), sigma)
    width, height = size_of(picture)
    small = resize(picture, (max(round(width * 2 / sigma), 1), max(round(height * 2 / sigma), 1)))
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.9), (width, height))


def clouds(size: Size, rng: Generator, columns: int, rows: int | None = None) -> Field:
    """Smooth noise of about unit deviation, with so many bumps across and down."""
    knots = rng.standard_normal((rows or columns, columns), np.float32)
    return cv2.resize(knots, size, interpolation=cv2.INTER_CUBIC)


def ramp(size: Size, angle: float) -> Field:
    """Distance from the centre along a direction, as a share of the longer side."""
    x, y = ((np.arange(n, dtype=np.float32) - n / 2) / max(size) for n in size)
    return np.asarray(x * float(np.cos(angle)) + y[:, None] * float(np.sin(angle)))


def spot(size: Size, rng: Generator, low: float, high: float) -> Field:
    """A soft patch of light, 1 at its centre, with radii between two shares of the size."""
    axes = (np.linspace(0, 1, n, dtype=np.float32) for n in size)
    x, y = (np.exp(-(((a - rng.random()) / log_uniform(rng, low, high)) ** 2)) for a in axes)
    return np.asarray(x * y[:, None])


def shade(picture: Picture, gain: Field) -> Picture:
    """Multiply by a gain from 0 to 2."""
    levels = cv2.convertScaleAbs(np.maximum(gain, 0), alpha=128)
    return cv2.multiply(picture, cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB), scale=1 / 128)


def over(back: Picture, front: Picture, opacity: Field) -> Picture:
    return cv2.blendLinear(front, back, opacity, 1 - opacity)


def veil(picture: Picture, colour: Colour, opacity: Field) -> Picture:
    return over(picture, filled(size_of(picture), colour), opacity)


def opacity_of(mask: Picture) -> Field:
    return mask.astype(np.float32) / 255


def saturate(picture: Picture, saturation: float) -> Picture:
    return cv2.transform(picture, saturation * np.eye(3) + (1 - saturation) * LUMA)


def tone(
    picture: Picture,
    *,
    gain: ArrayLike = 1.0,
    gamma: ArrayLike = 1.0,
    contrast: float = 0.0,
    black: ArrayLike = 0.0,
    white: ArrayLike = 1.0,
) -> Picture:
    """A tone curve: power, gain, clip, S-curve, then output range. Arrays are per channel."""
    level = np.clip(LEVELS ** np.asarray(gamma) * np.asarray(gain) * np.ones(3), 0, 1)
    level += contrast * (level * level * (3 - 2 * level) - level)
    level = level * np.asarray(white) + (1 - level) * np.asarray(black)
    return cv2.LUT(picture, np.clip(level * 255 + 0.5, 0, 255).astype(np.uint8)[None])


def rounded_rectangle(picture: Picture, box: Box, radius: float, colour: Colour) -> None:
    x, y, width, height = box
    radius = min(radius, width / 2, height / 2)
    turn = (np.arange(4)[:, None] + np.linspace(0, 1, 6)) * np.pi / 2
    corners = np.array([[1, 1], [0, 1], [0, 0], [1, 0]]) * (np.array([width, height]) - 2 * radius)
    arcs = radius * (1 + np.stack([np.cos(turn), np.sin(turn)], -1))
    polygon(picture, (corners[:, None] + arcs + (x, y)).reshape(-1, 2), colour)


def polygon(picture: Picture, points: ArrayLike, colour: Colour) -> None:
    cv2.fillPoly(picture, [(np.asarray(points) * 8).astype(np.int32)], colour, cv2.LINE_AA, 3)


def stroke(picture: Picture, points: ArrayLike, width: float, colour: Colour) -> None:
    path = (np.asarray(points) * 8).astype(np.int32)
    cv2.polylines(picture, [path], False, colour, max(round(width), 1), cv2.LINE_AA, 3)


def lettering(picture: Picture, box: Box, height: float, colour: Colour, rng: Generator) -> None:
    """Lines of random words, of a given height, inside a box."""
    x, y, width, depth = (max(round(value), 0) for value in box)
    page = picture[y : y + depth, x : x + width]
    if min(page.shape[:2]) < 2:
        return
    height = max(height, 2)
    for line in np.arange(height * 1.2, page.shape[0], height * rng.uniform(1.4, 2.2)):
        if height < 6:  # too small to read: dashes look the same
            for start in np.arange(0, width * rng.uniform(0.5, 1), height * 4):
                end = start + height * rng.uniform(2, 3.5)
                cv2.line(page, (int(start), int(line)), (int(end), int(line)), colour, 1)
        else:
            codes = rng.integers(92, 123, int(width / height * rng.uniform(0.8, 2)) + 1)
            words = "".join(chr(code) if code > 96 else " " for code in codes).title()
            weight = int(rng.integers(1, 3))
            cv2.putText(page, words, (1, int(line)), 0, height / 24, colour, weight, cv2.LINE_AA)


def tilt(centre: ArrayLike, reach: float, rng: Generator, roll: float, lean: float) -> NDArray[Any]:
    """A homography that turns a plane about a point, and leans it as seen from `reach` away."""
    angle, (yaw, pitch) = rng.normal(0, roll), np.clip(rng.normal(0, lean, 2), -0.6, 0.6)
    turn = [[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
    perspective = [[np.cos(yaw), 0, 0], [0, np.cos(pitch), 0], [yaw / reach, pitch / reach, 1]]
    return np.asarray(shift(centre) @ turn @ perspective @ shift(-np.asarray(centre)))


def shift(offset: ArrayLike) -> NDArray[Any]:
    matrix = np.eye(3)
    matrix[:2, 2] = offset
    return matrix
