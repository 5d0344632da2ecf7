"""Random live and attack frames. Both kinds share their people, rooms, framing and cameras."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import AttackKind, attack, paint, rooms, simulate_camera
from facepad.simulation.paint import Box, Picture, Size, chance, log_uniform, random_colour

from .people import seat, with_chair
from .shots import Shot

FRAME_PIXELS = 192
"""The geometric mean of a frame's sides."""


@dataclass(frozen=True)
class Sources:
    portraits: list[Shot]
    live_frames: list[Shot]
    attack_frames: list[Shot]
    views: list[Picture]
    """Photographs of rooms and streets."""
    scraps: list[Picture]
    """Sharp, real clutter. Without it the network learns that only attacks have any."""


@dataclass(frozen=True)
class Scene:
    rgb: Picture
    box: Box
    kind: str


SHARES = {
    "live, seated": 0.34,
    "live, portrait": 0.06,
    "live, captured": 0.08,
    "attack, held": 0.25,
    "attack, headshot": 0.16,
    "attack, close": 0.07,
    "attack, captured": 0.04,
}


def random_scene(sources: Sources, rng: Generator) -> Scene:
    kind = str(rng.choice(list(SHARES), p=list(SHARES.values())))
    medium: AttackKind = "replay" if chance(rng, 0.68) else "print"
    size, box = _framing(rng)
    if kind == "live, seated":
        rgb = _seated(sources, size, box, rng, flattering=chance(rng, 0.1))
    elif kind == "live, portrait":
        rgb, box = _reframed(_pick(sources.portraits, rng), rng)
    elif kind == "live, captured":
        rgb, box = _reframed(_pick(sources.live_frames, rng), rng)
    elif kind == "attack, captured":
        rgb, box = _reframed(_pick(sources.attack_frames, rng), rng)
        rgb = paint.tone(rgb, gamma=log_uniform(rng, 0.55, 1.1))  # they were all taken in the dark
    elif kind == "attack, close":
        rgb, box = _photo(sources, size, box, rng)
        rgb = attack.close_up(rgb, medium, rng)
    elif kind == "attack, headshot":
        backdrop, box = _holder(sources, size, box, rng)
        rgb = attack.held_up(*_headshot(sources, rng), "print", backdrop, box, rng)
    else:
        face = min(box[2], 80)
        wide = (round(face * 4.4), round(face * 5))
        photo = _photo(sources, wide, (face * 1.7, face * 1.7, face, face), rng, whole=True)
        rgb = attack.held_up(*photo, medium, _behind_attack(sources, size, box, rng), box, rng)
    if chance(rng, 0.65 if kind.endswith(("portrait", "captured")) else 0.85):
        rgb = simulate_camera(rgb, rng)
    return Scene(rgb, box, kind)


def _pick(shots: list[Shot], rng: Generator) -> Shot:
    return shots[rng.integers(len(shots))]


def _framing(rng: Generator) -> tuple[Size, Box]:
    """As much of a frame as the network's crop can see, and the face's place in it."""
    short = rng.uniform(1.25, 2.2) if chance(rng, 0.24) else rng.uniform(2.2, 4.6)
    faces = np.minimum([short * rng.choice([1, 4 / 3, 4 / 3, 16 / 9]), short], 4.1)
    faces = faces[::-1] if chance(rng, 0.35) else faces
    face = FRAME_PIXELS / np.sqrt(faces.prod())
    x, y = (faces - 1) * face * rng.beta(5, 5, 2)
    width, height = (faces * face).round().astype(int).tolist()
    return (width, height), (x, y, face, face)


def _reframed(shot: Shot, rng: Generator) -> tuple[Picture, Box]:
    """A real picture, cropped at random, a little turned, and reduced with or without aliasing."""
    x, y, side, _ = shot.box
    whole, centre = np.array(paint.size_of(shot.rgb)), np.array([x, y]) + side / 2
    size, box = _framing(rng)
    extent = np.minimum(np.array(size) / box[2] * side, whole * rng.uniform(0.9, 1, 2))
    corner = np.clip(centre - extent * np.add(box[:2], box[2] / 2) / size, 0, whole - extent)
    scale = FRAME_PIXELS / np.sqrt(extent.prod())
    move = cv2.getRotationMatrix2D(centre.tolist(), rng.normal(0, 3), scale)
    centre_after = (centre - corner) * scale
    move[:, 2] += centre_after - centre
    rgb = cv2.warpAffine(shot.rgb, move, (extent * scale).round().astype(int).tolist(), borderMode=cv2.BORDER_REFLECT)
    x, y = centre_after - side * scale / 2
    return rgb, (x, y, side * scale, side * scale)


def _backdrop(sources: Sources, size: Size, rng: Generator, real_share: float = 0.4) -> Picture:
    photos = sources.views if chance(rng, 0.45) else sources.scraps
    if not chance(rng, real_share):
        return rooms.room(size, rng, photos)
    if photos is sources.views:
        return rooms.photo_piece(size, rng, photos)
    left = round(size[0] * rng.uniform(0.4, 0.6))  # the seam is behind the person
    return np.hstack([rooms.photo_piece((width, size[1]), rng, photos) for width in (left, size[0] - left)])


def _seated(sources: Sources, size: Size, box: Box, rng: Generator, *, flattering: bool) -> Picture:
    backdrop = _backdrop(sources, size, rng, 0.65 if flattering else 0.4)
    backdrop = paint.blur(paint.tone(backdrop, gain=log_uniform(rng, 0.65, 1.5)), rng.uniform(-0.8, 0.9))
    for _ in range(rng.choice(3, p=[0.7, 0.2, 0.1] if flattering else [0.82, 0.15, 0.03])):
        other = box[2] * rng.uniform(0.3, 1 if flattering else 0.7)
        x = box[0] + rng.choice([-1, 1]) * rng.uniform(0.9, 2) * box[2]
        y = box[1] + rng.normal(-0.2 if flattering else -0.8, 0.8) * box[2]
        backdrop = _seat_anyone(sources, backdrop, (x, y, other, other), rng, flattering)
    if chance(rng, 0.22):
        backdrop = with_chair(backdrop, box, rng)
    return _seat_anyone(sources, backdrop, box, rng, flattering)


def _seat_anyone(sources: Sources, backdrop: Picture, box: Box, rng: Generator, flattering: bool) -> Picture:
    size = paint.size_of(backdrop)
    cloth = rooms.photo_piece(size, rng, sources.scraps) if chance(rng, 0.3) else rooms.fabric(size, rng)
    return seat(_anyone(sources, rng), cloth, backdrop, box, rng, flattering=flattering)


def _anyone(sources: Sources, rng: Generator) -> Shot:
    return _pick(sources.live_frames if chance(rng, 0.25) else sources.portraits, rng)


def _photo(sources: Sources, size: Size, box: Box, rng: Generator, *, whole: bool = False) -> tuple[Picture, Box]:
    """What the attacker has: a portrait, a webcam frame or a snapshot of the victim."""
    if chance(rng, 0.6 if whole else 0.75):
        flattering = chance(rng, 0.7)
        photo = _seated(sources, size, box, rng, flattering=flattering)
        return paint.saturate(photo, rng.uniform(1, 1.5) if flattering else 1), box
    shot = _pick(sources.portraits if chance(rng, 0.6) else sources.live_frames, rng)
    return (shot.rgb, shot.box) if whole else _reframed(shot, rng)


def _behind_attack(sources: Sources, size: Size, box: Box, rng: Generator) -> Picture:
    """A room, often with the attacker in it, who holds the medium beside, below or over their face."""
    if chance(rng, 0.2):
        return rooms.photo_piece(size, rng, [_pick(sources.live_frames, rng).rgb])
    if chance(rng, 0.5):
        face = box[2] * rng.uniform(0.7, 1.6)
        x, y = box[0] + rng.normal(0, 0.8) * face, box[1] + rng.uniform(-2.6, 0.2) * face
        return _seated(sources, size, (x, y, face, face), rng, flattering=False)
    return _backdrop(sources, size, rng)


def _headshot(sources: Sources, rng: Generator) -> tuple[Picture, Box]:
    """A passport picture. Its plain, pale ground hides the print's edges against a wall or a shirt."""
    if chance(rng, 0.2):
        shot = _anyone(sources, rng)
        return shot.rgb, shot.box
    size, box = (128, 176), (26, 54, 76, 76)
    ground = paint.filled(size, random_colour(rng, 130, 255, 0.05 if chance(rng, 0.8) else 0.8))
    return _seat_anyone(sources, ground, box, rng, chance(rng, 0.3)), box


def _holder(sources: Sources, size: Size, box: Box, rng: Generator) -> tuple[Picture, Box]:
    """Someone who holds a print over their face or chest, and where the printed face goes."""
    lowered = rng.uniform(-0.4, 0.4) if chance(rng, 0.5) else rng.uniform(0.4, 2.6)
    if chance(rng, 0.3):
        rgb, (x, y, side, _) = _reframed(_pick(sources.live_frames, rng), rng)
        face = side * rng.uniform(0.7, 1.1)
        x, y = x + rng.normal(0.05, 0.2) * side, min(y + lowered * side / 2, rgb.shape[0] - 1.1 * face)
        return rgb, (x, y, face, face)
    face = box[2] * rng.uniform(0.8, 1.5)
    x, y = box[0] + (box[2] - face) / 2 + rng.normal(0, 0.1 + lowered / 4) * face, box[1] - lowered * face
    return _seated(sources, size, (x, y, face, face), rng, flattering=False), box
