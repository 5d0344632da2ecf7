"""A person cut out of a portrait, relit, dressed and put in another room."""

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import hands, paint
from facepad.simulation.paint import Box, Colour, Field, Picture, chance, log_uniform, random_colour

from .shots import Shot


def seat(shot: Shot, cloth: Picture, backdrop: Picture, box: Box, rng: Generator, *, flattering: bool) -> Picture:
    """The shot's person with their face in `box`, lit as for a photograph or by the room alone."""
    size, face = paint.size_of(backdrop), box[2]
    centre = np.add(box[:2], face / 2)
    rgb = _restyle(shot, rng, flattering)
    x, y, side, _ = shot.box
    cheeks = rgb[int(y + 0.4 * side) : int(y + 0.6 * side), max(int(x + 0.3 * side), 0) : int(x + 0.7 * side)]
    skin = cv2.mean(cheeks)[:3]

    clothes, torso = _torso(cloth, centre, face, rng)
    person = _faded_at_the_edges(shot.person.astype(np.float32), side)
    if chance(rng, 0.55):  # keep the head and neck only
        across = (np.arange(rgb.shape[1], dtype=np.float32) - x) / side - 0.5
        down = (np.arange(rgb.shape[0], dtype=np.float32)[:, None] - y) / side
        neckline = np.maximum(rng.uniform(1.1, 1.3) - across**2 * rng.uniform(1.5, 3), 0.9)
        person = person * np.clip((neckline - down) * 25, 0, 1)

    scale = face / side
    move = cv2.getRotationMatrix2D((x + side / 2, y + side / 2), rng.normal(0, log_uniform(rng, 4, 14)), scale)
    move[:, 2] += centre - (x + side / 2, y + side / 2)
    head = cv2.warpAffine(paint.blur(rgb, 0.35 / scale), move, size, borderMode=cv2.BORDER_REPLICATE)
    scene = paint.over(backdrop, clothes, torso)
    scene = paint.over(scene, head, cv2.warpAffine(person, move, size))
    _accessories(scene, centre, face, rng)
    for _ in range(rng.choice(3, p=[0.93, 0.05, 0.02])):
        scene = hands.draw_limbs(scene, _raised_hand(centre, face, rng), skin, rng)
    return paint.shade(scene, 1 + paint.clouds(size, rng, 3) * rng.uniform(0, 0.1))


def _faded_at_the_edges(person: Field, face: float) -> Field:
    x, y = (np.arange(n, dtype=np.float32) / (0.12 * face) for n in paint.size_of(person))
    return person * np.minimum(x, x[::-1]).clip(0, 1) * np.minimum(y * 4, y[::-1]).clip(0, 1)[:, None]


def _restyle(shot: Shot, rng: Generator, flattering: bool) -> Picture:
    """Most portraits show older, pale people under studio lamps; most users are neither."""
    rgb, size = shot.rgb, paint.size_of(shot.rgb)
    gain = np.ones(rgb.shape[:2], np.float32)
    if chance(rng, 0.6):
        gain *= 1 - shot.hair.astype(np.float32) * rng.uniform(0.4, 0.88)
    if chance(rng, 0.3):
        gain *= 1 - shot.beard.astype(np.float32) * rng.uniform(0.15, 0.6)
    harshness = rng.uniform(0, 0.2) if flattering else rng.uniform(0.1, 0.6)
    right, down = np.clip(rng.normal((0, -0.3), 0.7), -1.3, 1.3).tolist()
    gain *= 1 + (shot.slopes[0].astype(np.float32) * right + shot.slopes[1].astype(np.float32) * down) * harshness
    gain *= 1 + paint.ramp(size, 0) * right * harshness * 1.5
    rgb = paint.shade(rgb, gain)
    if flattering:
        return paint.tone(rgb, gamma=log_uniform(rng, 0.85, 1.5))
    level = cv2.mean(shot.rgb, (shot.person > 0.5).view(np.uint8))[0]
    darkest = float(np.clip(55 / (level + 1), 0.35, 0.9))
    return paint.tone(
        paint.saturate(rgb, rng.uniform(0.55, 1.05)),
        gain=rng.uniform(darkest, 1.2) * np.exp(rng.normal(0, 0.03, 3)),
        gamma=log_uniform(rng, 0.85, 1.4),
        black=rng.uniform(0, 0.08),
    )


def _torso(clothes: Picture, centre: Picture, face: float, rng: Generator) -> tuple[Picture, Picture]:
    half = np.array([[0.3, 0.35], [0.48, 0.6], [0.95, 0.8], [1.2, 1.05], [1.4, 1.8], [1.55, 6]])
    half = half * (rng.uniform(0.85, 1.25), 1) + (0, rng.uniform(-0.1, 0.12))
    outline = np.concatenate([half, half[::-1] * (-1, 1)]) + rng.normal(0, 0.04, (12, 2))
    outline[:, 1] += outline[:, 0] * rng.normal(0, 0.07)
    mask = np.zeros(clothes.shape[:2], np.uint8)
    paint.polygon(mask, centre + outline * face, (255,))
    rounded = np.clip(paint.opacity_of(paint.blur(mask, face * 0.07)) * 7 - 3, 0, 1)
    if chance(rng, 0.15):
        x, y = centre + np.array([-0.5, 1.1]) * face
        paint.lettering(clothes, (x, y, face, face / 2), face * rng.uniform(0.1, 0.25), random_colour(rng), rng)
    return paint.tone(clothes, gain=rng.uniform(0.65, 1.15)), rounded


def with_chair(room: Picture, box: Box, rng: Generator) -> Picture:
    """A dark, rounded back or headboard: the nearest thing to a phone behind a live face."""
    scene, centre, face = room.copy(), np.add(box[:2], box[2] / 2), box[2]
    middle, trim = centre + np.array([rng.normal(0, 0.3), 0]) * face, face * rng.uniform(0, 0.06)
    edge, cover = random_colour(rng, 10, 220, 1.2), random_colour(rng, 8, 60 if chance(rng, 0.75) else 200, 0.4)
    for low, high, top in [(1, 2.4, rng.uniform(-0.8, 0.4)), (2.2, 3, rng.uniform(0.1, 0.7))][: rng.integers(1, 3)]:
        width = face * rng.uniform(low, high)
        x, y, radius = middle[0] - width / 2, middle[1] + top * face, width * rng.uniform(0.1, 0.45)
        paint.rounded_rectangle(scene, (x, y, width, 6 * face), radius, edge)
        paint.rounded_rectangle(scene, (x + trim, y + trim, width - 2 * trim, 6 * face), radius, cover)
    return scene


def with_rectangle(room: Picture, box: Box, view: Picture, rng: Generator) -> Picture:
    """A window, television, picture or doorway that frames the head as a bezel would. It may show `view`."""
    size, centre, face = paint.size_of(room), np.add(box[:2], box[2] / 2), box[2]
    kind = rng.choice(["window", "screen", "door"])
    low = centre - face * np.array([log_uniform(rng, 0.55, 1.7), log_uniform(rng, 0.7, 1.6)])
    high = centre + face * np.array([log_uniform(rng, 0.55, 1.7), 9 if kind == "door" else rng.uniform(0.3, 1.4)])
    if kind == "door" and chance(rng, 0.6):
        pane = paint.tone(room, gain=log_uniform(rng, 0.4, 1.2) if chance(rng, 0.5) else 1)
    elif chance(rng, 0.4):
        pane = paint.tone(view, gain=log_uniform(rng, 0.8, 3 if kind == "window" else 1.3))
    else:
        pane = paint.filled(size, random_colour(rng, 200, 255, 0.1) if kind == "window" else random_colour(rng, tint=1))
    wood = tuple(np.array([1, 0.68, 0.42]) * rng.uniform(50, 170))
    trim = random_colour(rng, 3, 45) if kind == "screen" else [wood, random_colour(rng, 10, 250, 0.1)][rng.integers(2)]
    corners = np.array([[low, (high[0], low[1]), high, (low[0], high[1])]])
    if chance(rng, 0.6):
        corners = cv2.perspectiveTransform(corners, paint.tilt(centre, 12 * face, rng, roll=0.04, lean=0.2))
    opening = np.zeros(room.shape[:2], np.uint8)
    paint.polygon(opening, corners[0], (255,))
    scene, bar = paint.over(room, pane, paint.opacity_of(opening)), face * log_uniform(rng, 0.03, 0.2)
    paint.stroke(scene, corners[0, [0, 1, 2, 3, 0]], bar, trim)
    if kind == "window" and chance(rng, 0.4):
        for ends in ([[0, 1], [3, 2]], [[0, 3], [1, 2]]):
            paint.stroke(scene, corners[0, ends].mean(1), bar / 2, trim)
    return scene


def _accessories(scene: Picture, centre: Picture, face: float, rng: Generator) -> None:
    if chance(rng, 0.1):  # a collar, hood or scarf
        turn = np.linspace(0, np.pi, 12)
        ring = np.stack([np.cos(turn) * rng.uniform(0.4, 0.8), np.sin(turn) * rng.uniform(0.25, 0.5) + 0.5], 1)
        for width in rng.uniform(0.1, 0.35) * np.array([1, 0.6, 0.2]):
            paint.stroke(scene, centre + ring * face, face * width, random_colour(rng, 5, rng.choice([60, 220])))
    if chance(rng, 0.06):  # headphones
        colour: Colour = random_colour(rng, 10, 70)
        turn = np.linspace(0, np.pi, 12)
        band = np.stack([np.cos(turn) * 0.52, -np.sin(turn) * 0.82], 1)
        paint.stroke(scene, centre + band * face, face * 0.08, colour)
        for x in (-0.52, 0.52):
            paint.stroke(scene, centre + np.array([[x, -0.15], [x, 0.1]]) * face, face * 0.2, colour)


def _raised_hand(centre: Picture, face: float, rng: Generator) -> list[hands.Limb]:
    palm = centre + np.array([rng.choice([-1, 1]) * rng.uniform(0.5, 1.3), rng.uniform(0, 1)]) * face
    elbow = palm + np.array([rng.normal(0, 0.8), 3]) * face
    limbs: list[hands.Limb] = [([palm, elbow], face * 0.42)]
    heading, spread = rng.normal(0, 0.5), rng.uniform(0.2, 0.4)
    for number in range(5):
        angle = heading + (number - 2) * spread
        reach = np.array([np.sin(angle), -np.cos(angle)]) * face
        limbs.append(([palm + reach * 0.15, palm + reach * rng.uniform(0.35, 0.65)], face * 0.12))
    return limbs
