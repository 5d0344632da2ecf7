"""Random live and attack frames. Both kinds share their people, rooms, framing and cameras."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import AttackKind, attack, paint, rooms, simulate_camera
from facepad.simulation.paint import Box, Picture, Size, chance, log_uniform

from .people import seat
from .shots import Shot

FRAME_PIXELS = 208
"""The geometric mean of a frame's sides."""


@dataclass(frozen=True)
class Sources:
    portraits: list[Shot]
    live_frames: list[Shot]
    attack_frames: list[Shot]
    views: list[Picture]
    """Photographs of rooms and streets."""


@dataclass(frozen=True)
class Scene:
    rgb: Picture
    box: Box
    kind: str


SHARES = {
    "live, seated": 0.33,
    "live, portrait": 0.07,
    "live, captured": 0.10,
    "attack, held": 0.38,
    "attack, close": 0.06,
    "attack, captured": 0.06,
}


def random_scene(sources: Sources, rng: Generator) -> Scene:
    kind = str(rng.choice(list(SHARES), p=list(SHARES.values())))
    medium: AttackKind = "replay" if chance(rng, 0.6) else "print"
    size, box = _framing(rng)
    if kind == "live, seated":
        rgb = _seated(sources, size, box, rng, flattering=chance(rng, 0.15))
    elif kind == "live, portrait":
        rgb, box = _reframed(_pick(sources.portraits, rng), rng)
    elif kind == "live, captured":
        rgb, box = _reframed(_pick(sources.live_frames, rng), rng)
    elif kind == "attack, captured":
        rgb, box = _reframed(_pick(sources.attack_frames, rng), rng)
        rgb = paint.tone(rgb, gamma=log_uniform(rng, 0.55, 1.1))  # they were all taken in the dark
    elif kind == "attack, close":
        medium = "replay" if chance(rng, 0.4) else medium
        rgb, box = _photo(sources, size, box, rng)
        rgb = attack.close_up(rgb, medium, rng)
    else:
        face = min(box[2], 80)
        wide = (round(face * 4.4), round(face * 5))
        photo = _photo(sources, wide, (face * 1.7, face * 1.7, face, face), rng, whole=True)
        rgb = attack.held_up(*photo, medium, _behind_attack(sources, size, box, rng), box, rng)
    if chance(rng, 0.9 if kind in ("live, seated", "attack, held", "attack, close") else 0.65):
        rgb = simulate_camera(rgb, rng)
    return Scene(rgb, box, kind)


def _pick(shots: list[Shot], rng: Generator) -> Shot:
    return shots[rng.integers(len(shots))]


def _framing(rng: Generator) -> tuple[Size, Box]:
    """As much of a frame as the network's crop can see, and the face's place in it."""
    short = rng.uniform(1.25, 2.2) if chance(rng, 0.2) else rng.uniform(2.2, 5)
    faces = np.minimum([short * rng.choice([1, 4 / 3, 4 / 3, 16 / 9]), short], 4.4)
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


def _backdrop(sources: Sources, size: Size, rng: Generator, outdoors: float = 0.3) -> Picture:
    if chance(rng, outdoors):
        return rooms.photo_piece(size, rng, sources.views)
    return rooms.room(size, rng, sources.views)


def _seated(sources: Sources, size: Size, box: Box, rng: Generator, *, flattering: bool) -> Picture:
    backdrop = _backdrop(sources, size, rng, 0.55 if flattering else 0.3)
    backdrop = paint.blur(paint.tone(backdrop, gain=log_uniform(rng, 0.65, 1.5)), rng.uniform(-0.5, 1))
    for _ in range(rng.choice(3, p=[0.7, 0.2, 0.1] if flattering else [0.85, 0.12, 0.03])):
        other = box[2] * rng.uniform(0.3, 1 if flattering else 0.7)
        x, y = box[0] + rng.choice([-1, 1]) * rng.uniform(0.9, 2) * box[2], box[1] + rng.normal(-0.2, 0.6) * box[2]
        backdrop = seat(_anyone(sources, rng), backdrop, (x, y, other, other), rng, flattering=flattering)
    return seat(_anyone(sources, rng), backdrop, box, rng, flattering=flattering)


def _anyone(sources: Sources, rng: Generator) -> Shot:
    return _pick(sources.live_frames if chance(rng, 0.2) else sources.portraits, rng)


def _photo(sources: Sources, size: Size, box: Box, rng: Generator, *, whole: bool = False) -> tuple[Picture, Box]:
    """What the attacker has: a portrait, a webcam frame or a snapshot of the victim."""
    if chance(rng, 0.5 if whole else 0.7):
        flattering = chance(rng, 0.6)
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
