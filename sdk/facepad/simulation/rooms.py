"""Drawn rooms and fabrics. Doors, windows and frames are the edges that a bezel is mistaken for."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import paint
from facepad.simulation.paint import Picture, Size, chance, log_uniform, random_colour


def room(size: Size, rng: Generator, photos: Sequence[Picture] = ()) -> Picture:
    """A wall with furniture, in perspective. Pieces of `photos` serve as clutter and views."""
    width, height = size
    wall = paint.filled(size, random_colour(rng, 130, 255, 0.08 if chance(rng, 0.85) else 0.5))
    for _ in range(rng.integers(3)):  # ceiling, corners and skirting
        edge = paint.ramp(size, rng.integers(4) * np.pi / 2 + rng.normal(0, 0.15))
        beyond = np.clip((edge - rng.uniform(0, 0.4)) * log_uniform(rng, 30, 300), 0, 1)
        wall = paint.shade(wall, 1 + beyond * rng.uniform(-0.3, 0.15))
    for _ in range(int(log_uniform(rng, 1.3, 18)) - 1):
        w, h = (max(round(n * log_uniform(rng, 0.06, 0.9)), 4) for n in size)
        x, y = int(rng.integers(-w // 2, width - 2)), int(rng.integers(-h // 4, height - 2))
        place = wall[max(y, 0) : y + h, max(x, 0) : x + w]
        if min(place.shape[:2]) > 3:
            place[:] = _furniture(paint.size_of(place), rng, photos, place)
    view = paint.tilt((width / 2, height / 2), max(size), rng, roll=0.05, lean=0.3)
    wall = cv2.warpPerspective(wall, view, size, borderMode=cv2.BORDER_REFLECT)
    light = paint.clouds(size, rng, 3) * rng.uniform(0.03, 0.15) + paint.clouds(size, rng, 24) / 90
    return paint.shade(wall, 1 + light)


def fabric(size: Size, rng: Generator) -> Picture:
    """Plain, striped, checked or patterned cloth, with folds."""
    cloth = paint.filled(size, random_colour(rng, 15, 70 if chance(rng, 0.35) else 255, rng.choice([0.06, 0.45, 1.2])))
    weave = rng.choice(["plain", "stripes", "checks", "pattern"], p=[0.55, 0.2, 0.13, 0.12])
    if weave == "pattern":
        blots = np.clip(paint.clouds(size, rng, int(rng.integers(8, 50))) * 3 - 1, 0, 1)
        cloth = paint.veil(cloth, random_colour(rng), blots)
    elif weave != "plain":
        angle, pitch = rng.integers(2) * np.pi / 2 + rng.normal(0, 0.1), log_uniform(rng, 16, 220)
        drape = paint.clouds(size, rng, 5) * 0.012
        for turn in range(1 if weave == "stripes" else 2):
            wave = np.sin((paint.ramp(size, angle + turn * np.pi / 2) + drape) * pitch)
            cloth = paint.veil(cloth, random_colour(rng), np.clip(wave * 3 - rng.random(), 0, 0.7))
    folds = paint.clouds(size, rng, int(rng.integers(8, 30)), int(rng.integers(3, 10)))
    return paint.shade(cloth, 1 + folds * rng.uniform(0.03, 0.16))


def photo_piece(size: Size, rng: Generator, photos: Sequence[Picture]) -> Picture:
    """Part of a photo, in other colours."""
    photo = photos[int(rng.integers(len(photos)))]
    h, w = (round(n * rng.uniform(0.6, 1)) for n in photo.shape[:2])
    y, x = rng.integers(photo.shape[0] - h + 1), rng.integers(photo.shape[1] - w + 1)
    piece = paint.resize(photo[y : y + h, x : x + w], size)
    if chance(rng, 0.3):
        piece = cv2.transform(piece, np.eye(3)[rng.permutation(3)])
    piece = paint.saturate(piece, rng.uniform(0.3, 1.2))
    return paint.tone(piece, gain=np.exp(rng.normal(0, 0.08, 3)), gamma=log_uniform(rng, 0.6, 1.6))


def _furniture(size: Size, rng: Generator, photos: Sequence[Picture], wall: Picture) -> Picture:
    width, height = size
    kind = rng.choice(["door", "window", "curtain", "poster", "monitor", "heap", "heap"])
    if kind == "monitor":
        glass = paint.tone(fabric(size, rng), gain=log_uniform(rng, 0.05, 1.5))
        return cv2.rectangle(glass, (0, 0), size, random_colour(rng, 3, 30), max(min(size) // 5, 1))
    if kind == "curtain":
        pleats = paint.clouds(size, rng, max(width // 4, 2), 2)
        return paint.shade(fabric(size, rng), rng.uniform(1, 1.6) + pleats * rng.uniform(0.05, 0.3))
    if kind in ("poster", "heap"):
        thing = photo_piece(size, rng, photos) if photos else fabric(size, rng)
        if kind == "poster":
            border = round(min(size) * rng.uniform(-0.1, 0.1))
            return cv2.rectangle(thing, (0, 0), size, random_colour(rng, 5, 120), border) if border > 0 else thing
        outline = np.zeros((height, width), np.uint8)
        paint.polygon(outline, cv2.convexHull(rng.random((9, 2), np.float32))[:, 0] * size, (255,))
        return paint.over(wall.copy(), thing, paint.opacity_of(outline))

    wood = np.array([1, rng.uniform(0.5, 0.85), rng.uniform(0.3, 0.6)]) * rng.uniform(40, 190)
    frame = wood.tolist() if chance(rng, 0.5) else random_colour(rng, tint=0.15)
    if kind == "window":
        thing = paint.filled(size, random_colour(rng, 235, 255, 0.04))
        if photos and chance(rng, 0.5):
            thing = paint.tone(photo_piece(size, rng, photos), gain=rng.uniform(1, 3))
    else:
        grain = paint.clouds(size, rng, max(width // 3, 2), 3)
        thing = paint.shade(paint.filled(size, frame), rng.uniform(0.7, 1.4) + grain * 0.04)
    bar = log_uniform(rng, 1, 2 + min(size) / 12)
    for x in np.linspace(0, width, int(log_uniform(rng, 2, 7))):
        paint.stroke(thing, [(x, 0), (x, height)], bar, frame)
    for y in np.linspace(0, height, int(log_uniform(rng, 2, 10))):
        paint.stroke(thing, [(0, y), (width, y)], bar, frame)
    return thing
