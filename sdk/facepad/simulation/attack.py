"""A photo, printed or on a screen, held up to the camera."""

from typing import Literal, get_args

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import hands, media, paint
from facepad.simulation.paint import Box, Field, Picture, Size, chance, log_uniform, random_colour
from facepad.simulation.rooms import room

AttackKind = Literal["print", "replay"]
"""The kinds of attack that can be simulated: "print" and "replay"."""

LONGEST_SIDE = 1280
BORDERLESS_SHARE = 0.15


def simulate_attack(rgb: Picture, box: Box, kind: AttackKind, rng: Generator) -> Picture:
    """Show a face as a print or on a screen, in a drawn room, as a perfect camera would see it.

    Pass live and attack pictures alike through `simulate_camera` afterwards.

    Args:
        rgb: A uint8 picture of shape (height, width, 3), at least 16 pixels a side.
        box: The face's x, y, width and height in pixels.
        kind: "print" or "replay".
        rng: The source of every random choice.

    Returns:
        A picture of the same shape, reduced to at most 1,280 pixels a side. The face moves, so detect it again.

    Raises:
        ValueError: The picture, the box or the kind is not valid.
    """
    paint.require_picture(rgb)
    if kind not in get_args(AttackKind):
        raise ValueError(f"The kind of attack must be 'print' or 'replay', not {kind!r}.")
    whole = np.array(paint.size_of(rgb))
    centre = np.add(box[:2], np.divide(box[2:], 2))
    if not (np.all((centre >= 0) & (centre <= whole)) and min(box[2:]) >= 8):
        raise ValueError("The box must be at least 8 pixels a side, and centred in the picture.")

    reduction = min(1, LONGEST_SIDE / whole.max())
    width, height = np.maximum(whole * reduction, 1).round().astype(int).tolist()
    if chance(rng, BORDERLESS_SHARE):
        return close_up(paint.resize(rgb, (width, height)), kind, rng)
    side = min(width, height) * rng.uniform(0.25, 0.45)
    x, y = (np.array([width, height]) - side) * rng.uniform(0.35, 0.65, 2)
    return held_up(rgb, box, kind, room((width, height), rng), (x, y, side, side), rng)


def close_up(photo: Picture, kind: AttackKind, rng: Generator) -> Picture:
    """A screen or print so near that it fills the frame: only its surface gives it away."""
    reproduce = media.backlight if kind == "replay" else media.inked
    surface = _surface(reproduce(photo, rng, rng.uniform(0.6, 1.2)), kind, rng, likelihood=0.6)
    return paint.blur(surface, max(photo.shape) * log_uniform(rng, 0.001, 0.006))


def held_up(photo: Picture, box: Box, kind: AttackKind, backdrop: Picture, target: Box, rng: Generator) -> Picture:
    """The photo on a medium in front of `backdrop`, with the face in `box` moved to `target`."""
    size, face = paint.size_of(backdrop), target[2]
    front, outline, corners = posed(photo, box, kind, size, target, rng)

    # The camera exposes for a bright screen, and the room goes dark.
    dimming = log_uniform(rng, 0.15, 1) if kind == "replay" and chance(rng, 0.45) else 1
    scene = paint.tone(paint.blur(backdrop, face * rng.uniform(-0.015, 0.02)), gain=dimming)
    skin = (np.array(hands.skin_colour(rng)) * dimming).tolist()
    hold = hands.pinch if kind == "print" and chance(rng, 0.6) else hands.grip
    behind, in_front = hold(corners, rng) if chance(rng, 0.8) else ([], [])
    scene = hands.draw_limbs(scene, behind, skin, rng)
    scene = paint.over(scene, front, paint.opacity_of(outline))
    scene = hands.draw_limbs(scene, in_front, skin, rng)
    too_near_to_focus = chance(rng, 0.55 if kind == "replay" else 0.15)
    return paint.blur(scene, face * log_uniform(rng, 0.005, 0.025) * too_near_to_focus)


def posed(
    photo: Picture, box: Box, kind: AttackKind, size: Size, target: Box, rng: Generator
) -> tuple[Picture, Picture, Field]:
    """The photo on a tilted medium, in a frame of this `size`: its pixels, its outline and its four corners."""
    face = target[2]
    photo, box = _rescale(photo, box, face)
    medium = (media.on_screen if kind == "replay" else media.on_paper)(photo, box, rng)
    width, height = paint.size_of(medium.pixels)
    centre = np.add(target[:2], face / 2)
    pose = paint.shift(centre - medium.face) @ paint.tilt(
        medium.face, 2 * max(width, height), rng, roll=log_uniform(rng, 0.03, 0.2), lean=0.22
    )
    front = cv2.warpPerspective(medium.pixels, pose, size, borderMode=cv2.BORDER_REPLICATE)
    front = _surface(front, kind, rng, likelihood=0.35 if kind == "replay" else 0.2)
    corners = np.array([[[0, 0], [width, 0], [width, height], [0, height]]], np.float32)
    return front, cv2.warpPerspective(medium.outline, pose, size), cv2.perspectiveTransform(corners, pose)[0]


def _rescale(photo: Picture, box: Box, face: float) -> tuple[Picture, Box]:
    """The photo within four faces of the box, at the scale where the box is `face` wide."""
    side = max(box[2:])
    centre = np.add(box[:2], np.divide(box[2:], 2))
    left, top = np.maximum(centre - 4 * side, 0).astype(int)
    right, bottom = (centre + 4 * side).astype(int)
    photo, scale = photo[top:bottom, left:right], face / side
    width, height = (max(round(n * scale), 4) for n in paint.size_of(photo))
    x, y = (centre - (left, top)) * scale - face / 2
    return paint.resize(photo, (width, height)), (x, y, face, face)


def _surface(picture: Picture, kind: AttackKind, rng: Generator, likelihood: float) -> Picture:
    """What lies on glass or gloss: reflections, glare and, on a screen, moire and bloom."""
    size = paint.size_of(picture)
    if chance(rng, likelihood if kind == "replay" else likelihood / 3):
        reflected = room((96, 96), rng)
        head = rng.uniform(10, 86)
        paint.stroke(reflected, [(head, rng.uniform(30, 70)), (head, 96)], 36, (20, 20, 20))
        reflected = paint.resize(paint.blur(reflected, rng.uniform(0.5, 3)), size)
        share = rng.uniform(0.06, 0.3)
        picture = cv2.addWeighted(picture, 1 - share / 2, reflected, share, 0)
    if chance(rng, likelihood):
        glare = paint.spot(size, rng, 0.03, 0.5) * rng.uniform(0.2, 1.3)
        picture = paint.veil(picture, (rng.uniform(200, 255), 240, 255), np.minimum(glare, 0.9))
    if chance(rng, likelihood / 2):
        edge = paint.ramp(size, rng.uniform(0, 2 * np.pi)) - rng.uniform(-0.1, 0.3)
        sheen = np.clip(edge * log_uniform(rng, 3, 60), 0, 1) * rng.uniform(0.1, 0.4)
        picture = paint.veil(picture, random_colour(rng, 190, 255, 0.1), sheen)
    if kind == "replay" and chance(rng, likelihood * 0.7):
        bent = paint.ramp(size, rng.uniform(0, np.pi)) + paint.clouds(size, rng, 3) * rng.uniform(0, 0.05)
        phase, depth = bent * log_uniform(rng, 40, 400), rng.uniform(2, 10)
        fringe = rng.uniform(0, 2)
        waves = cv2.merge([np.sin(phase + fringe * channel) * depth for channel in range(3)])
        picture = cv2.add(picture, waves, dtype=cv2.CV_8U)
    if kind == "replay" and chance(rng, likelihood):
        glow = paint.blur(paint.tone(picture, gamma=3), max(size) * rng.uniform(0.015, 0.04))
        picture = cv2.addWeighted(picture, 1, glow, rng.uniform(0.1, 0.4), 0)
    return picture
