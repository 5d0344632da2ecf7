"""Random live and attack frames. Both kinds share their people, rooms, framing and cameras."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from facepad.simulation import attack, paint, rooms, simulate_camera
from facepad.simulation.paint import Box, Picture, Size, chance, log_uniform, random_colour

from . import drawings
from .framing import cut_close, random_framing, reframed
from .pasting import pasted
from .people import seat, with_chair, with_rectangle
from .shots import Shot
from .sources import Sources

Framed = tuple[Picture, Box]


class Scene(NamedTuple):
    rgb: Picture
    box: Box
    kind: str
    """The class (live, replay, print or drawing), a comma, and how it was made."""


SHARES = {
    "live, captured": 0.2,
    "live, before a rectangle": 0.08,
    "live, in another room": 0.05,
    "live, portrait": 0.07,
    "live, seated": 0.09,
    "replay, captured": 0.07,
    "replay, held": 0.19,
    "replay, borderless": 0.05,
    "print, held": 0.06,
    "print, headshot": 0.07,
    "print, borderless": 0.02,
    "drawing, filtered": 0.035,
    "drawing, drawn": 0.015,
}
PASTED_SHARES = {"live, captured": 0.3, "print, pasted": 0.52, "replay, pasted": 0.18}


def real_scenes(sources: Sources, rng: Generator) -> Iterator[Scene]:
    """Each webcam frame as it is, and cut close as a phone would see it."""
    for name, groups in (("live", sources.live_frames), ("replay", sources.attack_frames)):
        for shot in (shot for group in groups for shot in group):
            yield Scene(shot.rgb, shot.box, f"{name}, as it is")
            yield Scene(*cut_close(shot.rgb, shot.box, rng.uniform(0.4, 0.7)), f"{name}, cut close")


def random_scene(sources: Sources, shares: dict[str, float], rng: Generator) -> Scene:
    kind = str(rng.choice(list(shares), p=list(shares.values())))
    if kind == "replay, captured" and not sources.attack_frames:
        return random_scene(sources, shares, rng)
    rgb, box = _compose(kind, sources, rng)
    is_simulated = kind.endswith(("seated", "held", "headshot", "borderless"))
    if chance(rng, 0.9 if is_simulated else 0.5):
        rgb = simulate_camera(rgb, rng)
    return Scene(_spoilt(rgb, box[2], rng), box, kind)


def _compose(kind: str, sources: Sources, rng: Generator) -> Framed:
    size, box = random_framing(rng)
    match kind.split(", "):
        case "live", "captured":
            return _cut(_from_any(sources.live_frames, rng), rng)
        case "live", "portrait":
            return _cut(_pick(sources.portraits, rng), rng)
        case "live", "seated":
            return _seated(sources, size, box, rng, flattering=chance(rng, 0.15)), box
        case "live", how:
            return _with_other_ground(sources, rng, keeps_room=how == "before a rectangle")
        case "replay", "captured":
            rgb, box = _cut(_from_any(sources.attack_frames, rng), rng)
            return paint.tone(rgb, gamma=log_uniform(rng, 0.6, 1.1)), box  # most were taken in the dark
        case "drawing", "drawn":
            return drawings.drawn(_anyone(sources, rng), _backdrop(sources, size, rng), box, rng), box
        case "drawing", "filtered":
            rgb, box = _cut(_anyone(sources, rng), rng)
            return drawings.filtered(rgb, box[2], rng), box
        case "print", "headshot":
            backdrop, box = _holder(sources, size, box, rng)
            return attack.held_up(*_headshot(sources, rng), "print", backdrop, box, rng), box
        case medium, "pasted":
            photo = _headshot(sources, rng) if medium == "print" else _photo(sources, box[2], rng)
            return reframed(*pasted(*photo, medium, _from_any(sources.live_frames, rng), rng), rng)
        case medium, "borderless":
            rgb, box = reframed(*_photo(sources, box[2], rng), rng)
            return attack.close_up(rgb, medium, rng), box
        case medium, _:
            backdrop = _behind_attack(sources, size, box, rng)
            return attack.held_up(*_photo(sources, box[2], rng), medium, backdrop, box, rng), box
    raise ValueError(kind)


def _spoilt(rgb: Picture, face: float, rng: Generator) -> Picture:
    """Now and then a bad capture, which must not pass for an attack: off colour, out of focus, too bright or dark."""
    if chance(rng, 0.1):
        warmth, green = rng.choice([-1, -1, 1]) * rng.uniform(0.08, 0.22), rng.normal(0, 0.04)
        return paint.tone(rgb, gain=np.exp([warmth, green, -warmth]))
    if chance(rng, 0.03):
        return paint.blur(rgb, face * log_uniform(rng, 0.008, 0.03))
    if chance(rng, 0.06):
        return paint.tone(rgb, gain=log_uniform(rng, 1.3, 2.3) if chance(rng, 0.5) else log_uniform(rng, 0.3, 0.7))
    return rgb


def _pick(shots: list[Shot], rng: Generator) -> Shot:
    return shots[rng.integers(len(shots))]


def _from_any(groups: list[list[Shot]], rng: Generator) -> Shot:
    """A source's frames are near duplicates, so it counts as the root of their number."""
    weights = np.sqrt([len(group) for group in groups])
    return _pick(groups[rng.choice(len(groups), p=weights / weights.sum())], rng)


def _anyone(sources: Sources, rng: Generator) -> Shot:
    return _from_any(sources.live_frames, rng) if chance(rng, 0.35) else _pick(sources.portraits, rng)


def _cut(shot: Shot, rng: Generator) -> Framed:
    return reframed(shot.rgb, shot.box, rng)


def _backdrop(sources: Sources, size: Size, rng: Generator) -> Picture:
    photos = sources.views if chance(rng, 0.7) else sources.scraps
    if chance(rng, 0.3):
        return rooms.room(size, rng, photos)
    if photos is sources.views:
        return rooms.photo_piece(size, rng, photos)
    left = round(size[0] * rng.uniform(0.4, 0.6))  # the seam is behind the person
    return np.hstack([rooms.photo_piece((width, size[1]), rng, photos) for width in (left, size[0] - left)])


def _with_other_ground(sources: Sources, rng: Generator, *, keeps_room: bool) -> Framed:
    """A real person, whole and as they were lit, with something else behind them."""
    shot = _from_any(sources.live_frames, rng) if chance(rng, 0.8) else _pick(sources.portraits, rng)
    ground = _backdrop(sources, paint.size_of(shot.rgb), rng)
    if keeps_room:
        ground = with_rectangle(shot.rgb, shot.box, ground, rng)
    return reframed(paint.over(ground, shot.rgb, shot.person.astype(np.float32)), shot.box, rng)


def _seated(sources: Sources, size: Size, box: Box, rng: Generator, *, flattering: bool) -> Picture:
    backdrop = _backdrop(sources, size, rng)
    backdrop = paint.blur(paint.tone(backdrop, gain=log_uniform(rng, 0.65, 1.5)), rng.uniform(-0.8, 0.9))
    if chance(rng, 0.12):
        other = box[2] * rng.uniform(0.3, 0.7)
        x = box[0] + rng.choice([-1, 1]) * rng.uniform(0.9, 2) * box[2]
        y = box[1] + rng.normal(-0.4, 0.8) * box[2]
        backdrop = _seat_anyone(sources, backdrop, (x, y, other, other), rng, flattering)
    if chance(rng, 0.15):
        backdrop = with_rectangle(backdrop, box, _backdrop(sources, size, rng), rng)
    if chance(rng, 0.2):
        backdrop = with_chair(backdrop, box, rng)
    return _seat_anyone(sources, backdrop, box, rng, flattering)


def _seat_anyone(sources: Sources, backdrop: Picture, box: Box, rng: Generator, flattering: bool) -> Picture:
    size = paint.size_of(backdrop)
    cloth = rooms.photo_piece(size, rng, sources.scraps) if chance(rng, 0.3) else rooms.fabric(size, rng)
    return seat(_pick(sources.portraits, rng), cloth, backdrop, box, rng, flattering=flattering)


def _photo(sources: Sources, face: float, rng: Generator) -> Framed:
    """What the attacker has: a portrait, a webcam frame or a snapshot of the victim."""
    if chance(rng, 0.25):
        face, flattering = min(face, 100), chance(rng, 0.7)
        box = (face * 1.3, face * 1.4, face, face)
        photo = _seated(sources, (round(face * 3.6), round(face * 4.4)), box, rng, flattering=flattering)
        return paint.saturate(photo, rng.uniform(1, 1.4) if flattering else 1), box
    shot = _pick(sources.portraits, rng) if chance(rng, 0.45) else _from_any(sources.live_frames, rng)
    return shot.rgb, shot.box


def _behind_attack(sources: Sources, size: Size, box: Box, rng: Generator) -> Picture:
    """A room, often with the attacker in it, who holds the medium beside, below or over their face."""
    if chance(rng, 0.5):
        return rooms.photo_piece(size, rng, [_from_any(sources.live_frames, rng).rgb])
    if chance(rng, 0.25):
        face = box[2] * rng.uniform(0.5, 1)
        x, y = box[0] + rng.normal(0, 0.8) * face, box[1] + rng.uniform(-2.6, 0.2) * face
        return _seated(sources, size, (x, y, face, face), rng, flattering=False)
    return _backdrop(sources, size, rng)


def _headshot(sources: Sources, rng: Generator) -> Framed:
    """A passport picture. Its plain, pale ground hides the print's edges against a wall or a shirt."""
    shot = _anyone(sources, rng)
    if chance(rng, 0.3):
        return shot.rgb, shot.box
    colour = random_colour(rng, 130, 255, 0.05 if chance(rng, 0.8) else 0.8)
    if chance(rng, 0.6):
        return paint.veil(shot.rgb, colour, 1 - shot.person.astype(np.float32)), shot.box
    box = (39, 81, 114, 114)
    return _seat_anyone(sources, paint.filled((192, 264), colour), box, rng, chance(rng, 0.3)), box


def _holder(sources: Sources, size: Size, box: Box, rng: Generator) -> Framed:
    """Someone who holds a print over their face or chest, and where the printed face goes."""
    lowered = rng.uniform(-0.4, 0.4) if chance(rng, 0.6) else rng.uniform(0.4, 2.6)
    if chance(rng, 0.65):
        rgb, (x, y, side, _) = _cut(_from_any(sources.live_frames, rng), rng)
        face = side * rng.uniform(0.7, 1.1)
        x, y = x + rng.normal(0.05, 0.2) * side, min(y + lowered * side / 2, rgb.shape[0] - 1.1 * face)
        return rgb, (x, y, face, face)
    face = box[2] * rng.uniform(0.8, 1.5)
    x, y = box[0] + (box[2] - face) / 2 + rng.normal(0, 0.1 + abs(lowered) / 4) * face, box[1] - lowered * face
    return _seated(sources, size, (x, y, face, face), rng, flattering=False), box
