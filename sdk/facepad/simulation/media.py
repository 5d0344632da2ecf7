"""What an attacker holds up, seen flat on: a phone, tablet or monitor, or a sheet of paper."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import paint
from facepad.simulation.paint import Box, Picture, chance, log_uniform, random_colour


@dataclass(frozen=True)
class Medium:
    pixels: Picture
    outline: Picture
    """255 on the object, 0 beyond its corners."""
    face: tuple[float, float]
    """The centre of the face, in `pixels`."""


def on_screen(photo: Picture, box: Box, rng: Generator) -> Medium:
    aspect = rng.choice([0.47, 0.56, 0.72, 1.4, 1.78, 2.1], p=[0.46, 0.1, 0.07, 0.07, 0.1, 0.2])
    fills_screen = chance(rng, 0.45)
    photo, face = _trim(photo, box, aspect if fills_screen else log_uniform(rng, 0.6, 1.6), 5, rng)
    width, height = paint.size_of(photo)
    if not fills_screen:
        width = round(max(width, height * aspect) * (1 if chance(rng, 0.7) else rng.uniform(1, 1.3)))
        height = max(round(width / aspect), height)
    display, corner = _app(photo, (width, height), rng)
    display = backlight(display, rng, strength=rng.uniform(0.2, 1))

    short = min(width, height)
    thin = short * log_uniform(rng, 0.015, 0.07)
    thick = thin if chance(rng, 0.6) else short * rng.uniform(0.06, 0.22)
    rim = short * log_uniform(rng, 0.004, 0.04)
    x, y = (round(rim + edge) + 1 for edge in ((thin, thick) if aspect < 1 else (thick, thin)))
    size = width + 2 * x, height + 2 * y
    radius = short * rng.uniform(0.02, 0.16)
    bezel = random_colour(rng, 3, 45, 0.15) if chance(rng, 0.92) else random_colour(rng, 120, 230, 0.05)
    body = paint.filled(size, random_colour(rng, 10, 70 if chance(rng, 0.6) else 200))
    paint.rounded_rectangle(body, (rim, rim, size[0] - 2 * rim, size[1] - 2 * rim), radius, bezel)

    lit = np.zeros((height, width), np.uint8)
    paint.rounded_rectangle(lit, (0, 0, width, height), radius * 0.7 * (thick == thin), (255,))
    notch, depth = short * rng.choice([0.05, 0.08, 0.4]), short * rng.uniform(0.05, 0.08)
    if aspect < 0.6 and thick == thin:
        top = short * rng.uniform(-0.02, 0.03)
        paint.rounded_rectangle(lit, ((width - notch) / 2, top, notch, depth), depth, (0,))
    cv2.copyTo(display, lit, body[y : y + height, x : x + width])
    outline = np.zeros(body.shape[:2], np.uint8)
    paint.rounded_rectangle(outline, (1, 1, size[0] - 3, size[1] - 3), radius + rim, (255,))
    return Medium(body, outline, (face[0] + corner[0] + x, face[1] + corner[1] + y))


def on_paper(photo: Picture, box: Box, rng: Generator) -> Medium:
    is_small = chance(rng, 0.55)
    aspect, widest = (rng.uniform(0.6, 0.8), 1.8) if is_small else (log_uniform(rng, 0.62, 1.5), 4.5)
    photo, face = _trim(photo, box, aspect, widest, rng)
    width, height = paint.size_of(photo)
    layout = rng.choice(["full", "margin", "page"], p=[0.72, 0.18, 0.1] if is_small else [0.5, 0.15, 0.35])
    margins = {
        "full": np.zeros(4),
        "margin": min(width, height) * log_uniform(rng, 0.02, 0.2) * rng.uniform(0.6, 1.4, 4),
        "page": box[2] * rng.uniform(0.1, 2, 4),
    }
    left, top, right, bottom = (int(margin) for margin in margins[layout])
    size = left + width + right, top + height + bottom
    sheet = paint.filled(size, (255, 255, 255) if chance(rng, 0.8) else random_colour(rng, 150, 255))
    if layout == "page":
        headline = top * rng.uniform(0, 2)
        ink, small = random_colour(rng, 0, 70), box[2] * log_uniform(rng, 0.04, 0.2)
        paint.lettering(sheet, (2, 0, size[0], headline), box[2] * rng.uniform(0.15, 0.55), ink, rng)
        paint.lettering(sheet, (2, headline, size[0], size[1]), small, ink, rng)
    sheet[top : top + height, left : left + width] = photo
    outline = np.zeros(sheet.shape[:2], np.uint8)
    outline[1:-1, 1:-1] = 255
    strength = max(rng.uniform(-0.4 if is_small else 0.25, 1), 0)  # a good print shows by its edges alone
    lit = paint.tone(inked(sheet, rng, strength), gain=min(log_uniform(rng, 0.7 - 0.3 * strength, 1.4), 1.1))
    return _bent(Medium(lit, outline, (face[0] + left, face[1] + top)), rng)


def backlight(picture: Picture, rng: Generator, strength: float) -> Picture:
    """A screen through a camera: a second tone curve, blown highlights, a cold cast, grey blacks."""
    cold = np.array([-1, rng.uniform(-0.9, 0.3), 1]) * rng.normal(0.08, 0.07) * strength
    picture = paint.saturate(picture, np.exp(rng.normal(0.08, 0.3) * strength))
    return paint.tone(
        picture,
        gain=np.exp(cold + rng.uniform(-0.1, 0.6) * strength),
        gamma=np.exp(rng.normal(0.1, 0.25) * strength - cold),
        contrast=rng.uniform(0, 0.9) * strength,
        black=rng.uniform(0, 0.5) ** 2 * strength * np.exp(cold * 3),
        white=np.exp(cold - cold.max()) * (1 if chance(rng, 0.7) else rng.uniform(0.45, 1)),
    )


def inked(picture: Picture, rng: Generator, strength: float) -> Picture:
    """Ink on paper: fewer colours, no true black or white, grain and the printer's bands."""
    size = paint.size_of(picture)
    picture = paint.saturate(picture, np.exp(rng.normal(-0.25, 0.3) * strength))
    picture = paint.tone(
        picture,
        gain=rng.uniform(1, 1 + 0.35 * strength),
        gamma=np.exp((rng.normal(0, 0.22) + rng.normal(0, 0.07, 3)) * strength),
        contrast=rng.uniform(0, 0.8) * strength,
        black=rng.uniform(0.04, 0.28) * strength * np.exp(rng.normal(0, 0.12, 3)),
        white=rng.uniform(1 - 0.45 * strength, 1) * np.exp(rng.normal(0, 0.03, 3)),
    )
    grain = paint.clouds(size, rng, size[0] // 2 + 1, size[1] // 2 + 1) * rng.uniform(0, 0.03)
    bands = paint.clouds(size, rng, 1, int(rng.integers(20, 90))) * 0.02 * chance(rng, 0.25)
    curl = paint.clouds(size, rng, 3) * rng.uniform(0, 0.1)
    return paint.shade(picture, 1 + (grain + bands + curl) * strength)


def _bent(sheet: Medium, rng: Generator) -> Medium:
    """Paper bows between the hands, so its top and bottom edges are curves."""
    width, height = paint.size_of(sheet.pixels)
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    bow = np.sin(x[0] / width * np.pi)
    y += (y - sheet.face[1]) * (bow if chance(rng, 0.5) else 1 - bow) * rng.uniform(0, 0.35) ** 2
    pixels = cv2.remap(sheet.pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return Medium(pixels, cv2.remap(sheet.outline, x, y, cv2.INTER_LINEAR), sheet.face)


def _trim(
    photo: Picture, box: Box, aspect: float, widest: float, rng: Generator
) -> tuple[Picture, tuple[float, float]]:
    """A part of the photo, of about this aspect, that holds the face; and the face's centre in it."""
    whole = np.array(paint.size_of(photo))
    centre = np.array([box[0] + box[2] / 2, box[1] + box[3] / 2])
    face = max(box[2:])
    wanted = np.array([max(aspect, 1), max(1 / aspect, 1)]) * face * log_uniform(rng, 1.1, widest)
    wanted *= min(1, *(whole / wanted))
    size = np.minimum(np.maximum(wanted, face * 1.1), whole).astype(int)
    slack = np.maximum(size - face * 1.2, 0) * (rng.beta(4, 4) - 0.5, rng.beta(3, 4) - 0.5)
    x, y = np.clip(centre - size / 2 - slack, 0, whole - size).astype(int)
    return photo[y : y + size[1], x : x + size[0]], (centre[0] - x, centre[1] - y)


def _app(photo: Picture, size: paint.Size, rng: Generator) -> tuple[Picture, tuple[int, int]]:
    """The photo in a gallery, browser or news programme; and where its corner is."""
    width, height = size
    dark = chance(rng, 0.7)
    page = random_colour(rng, 0, 30, 0.1) if dark else random_colour(rng, 225, 255, 0.02)
    ink = (220, 220, 220) if dark else (50, 50, 50)
    display = paint.filled(size, page)
    x, y = (width - photo.shape[1]) // 2, round((height - photo.shape[0]) * rng.beta(4, 4))
    letter, below = min(size) * rng.uniform(0.03, 0.07), y + photo.shape[0]
    if chance(rng, 0.5):
        paint.lettering(display, (letter, 0, width, y * rng.random()), letter, ink, rng)
        paint.lettering(display, (letter, below, width, height * rng.random() / 3), letter, ink, rng)
    display[y:below, x : x + photo.shape[1]] = photo
    for top in (0, height - letter * rng.uniform(2, 4)):  # status bar, buttons or a caption
        if chance(rng, 0.4):
            bar = (0, top, width, letter * rng.uniform(1.5, 3.5))
            if chance(rng, 0.6):
                colour = page if chance(rng, 0.6) else random_colour(rng, 100, 255, 1)
                paint.rounded_rectangle(display, bar, 0, colour)
            paint.lettering(display, bar, letter, ink, rng)
    return display, (x, y)
