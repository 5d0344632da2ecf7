"""Faces with things painted over them: some hide an eye, the nose or the mouth, and some must pass."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from facepad._graph.vision.visibility import FACE_CROP, FACE_SIDE
from facepad.simulation import hands, paint
from facepad.simulation.accessories import Fringe, Glasses, Mask
from facepad.simulation.paint import Field, Picture, chance, log_uniform, random_colour

from ..liveness.probes import find_face
from ..liveness.shots import BEARD, LIPS
from . import faces
from .faces import Portrait

SCALE = 0.5
SIZE, BOX = (round(faces.SIDE * SCALE),) * 2, faces.BOX * SCALE
MAP_SIDE, _MARGIN = 6, 72
PARTS = (
    [33, 160, 159, 158, 133, 153, 145, 144],
    [263, 387, 386, 385, 362, 380, 374, 373],
    [1, 2, 4, 5, 98, 327, 48, 278],
    [61, 40, 0, 270, 291, 321, 17, 91, 13, 14],
)
"""Mesh points on each eye, the nose and the mouth."""
_OVAL = [10, 297, 284, 389, 454, 361, 397, 378, 152, 149, 172, 132, 234, 162, 54, 67]


def example(
    face: Portrait, textures: Sequence[Picture], rng: Generator, *, finds_anew: bool = False
) -> tuple[Picture, Field, Field]:
    """The graph's crop, the hidden share of each of `PARTS`, and a coarse map of what is hidden.

    A cover draws the mesh towards what is left of the face. `finds_anew` shows that, at thrice the cost.
    """
    rgb, mesh = cv2.resize(face.rgb, SIZE), face.mesh * SCALE
    rgb, hidden = _dressed(rgb, mesh, textures, rng), np.zeros(SIZE, np.float32)
    if chance(rng, 0.62):
        cover = [_hand, _thing, _mask, _sunglasses][rng.choice(4, p=[0.42, 0.38, 0.17, 0.03])]
        front, hidden = cover(rgb, mesh, textures, rng)
        shadow = np.roll(paint.blur(hidden, rng.uniform(1, 4)), rng.integers(-3, 4, 2), (0, 1))
        rgb = paint.shade(rgb, 1 - shadow * rng.uniform(0, 0.5))
        rgb = paint.over(rgb, front, paint.blur(hidden, log_uniform(rng, 0.3, 2)))
    if chance(rng, 0.15):
        rgb = paint.blur(rgb, BOX * rng.uniform(0.008, 0.035))
    rgb = faces.filmed(rgb, face.is_webcam, rng)

    x, y = mesh[:, :2].round().clip(0, SIZE[0] - 1).astype(int).T
    shares = np.array([hidden[y[part], x[part]].mean() for part in PARTS], np.float32)
    centre, width = SIZE[0] / 2 + rng.normal(0, 0.03, 2) * BOX, FACE_CROP * BOX * np.exp(rng.normal(0, 0.06))
    view = centre, width, (FACE_SIDE, FACE_SIDE), rng.normal(0, 4), np.exp(rng.normal(0, 0.07))
    if (
        finds_anew
        and hidden.any()
        and (found := find_face(cv2.copyMakeBorder(rgb, *[_MARGIN] * 4, cv2.BORDER_REPLICATE)))
    ):
        box, degrees = found[0], faces.roll(found[1])
        view = np.add(box[:2], box[2] / 2 - _MARGIN), FACE_CROP * box[2], (FACE_SIDE, FACE_SIDE), degrees, 1
    coarse = cv2.resize(faces.cut(hidden, *view), (MAP_SIDE, MAP_SIDE), interpolation=cv2.INTER_AREA)
    return faces.cut(rgb, *view), shares, coarse


def _dressed(rgb: Picture, mesh: Field, textures: Sequence[Picture], rng: Generator) -> Picture:
    if chance(rng, 0.12):
        rgb = _with_open_mouth(rgb, mesh, rng)
    elif chance(rng, 0.18):
        hair = _area(mesh[BEARD, :2], 1.5) * (1 - _area(mesh[LIPS, :2] + (0, rng.uniform(0, 1.5)), 0.7))
        strands = (rng.uniform(0.5, 1) + paint.clouds(SIZE, rng, 70, 35) * 0.15).clip(0, 1)
        rgb = paint.veil(rgb, np.multiply((1, 0.88, 0.8), log_uniform(rng, 12, 190)).tolist(), hair * strands)
    if chance(rng, 0.08):
        rgb = Fringe.random(rng).paint(rgb, mesh)
    if chance(rng, 0.12):  # a headscarf or a hood
        middle = mesh[[1, 168], :2].mean(0)
        opening = middle + (mesh[_OVAL, :2] - middle) * rng.uniform([0.75, 0.75], [1, 1])
        rgb = paint.over(_material(rgb, mesh, textures, rng), rgb, _area(opening, 0.6))
    if chance(rng, 0.2):
        rgb = with_glasses(rgb, mesh, rng)
    return rgb


def with_glasses(rgb: Picture, mesh: Field, rng: Generator) -> Picture:
    """The eyes can be seen through them, in spite of a tint or a screen's reflection."""
    worn = Glasses.random(rng)
    worn = worn._replace(tint=min(worn.tint, 0.45), thickness=worn.thickness * rng.uniform(0.4, 1))
    glare, span = np.zeros(rgb.shape[:2], np.uint8), np.linalg.norm(mesh[33] - mesh[263])
    if chance(rng, 0.35):
        corner, size = rng.normal(-0.07, 0.08, 2) * span, rng.uniform(0.04, 0.2, 2) * span
        for eye in (faces.RIGHT_EYE, faces.LEFT_EYE):
            paint.rounded_rectangle(glare, (*(mesh[eye, :2].mean(0) + corner), *size), 1, [rng.uniform(40, 170)])
    return worn.paint(paint.veil(rgb, random_colour(rng, 170, 255), paint.opacity_of(glare)), mesh)


def _with_open_mouth(rgb: Picture, mesh: Field, rng: Generator) -> Picture:
    (x, y), half, drop = mesh[[13, 14], :2].mean(0), abs(mesh[61, 0] - mesh[291, 0]) / 2, rng.uniform(0.05, 0.2) * BOX
    rows, columns = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)
    jaw = ((rows - y) / drop).clip(0, 1) * drop * np.exp(-(((columns - x) / (2.5 * half + 1)) ** 2))
    rgb = cv2.remap(rgb, columns, (rows - jaw).astype(np.float32), cv2.INTER_LINEAR)
    inside = (4 - 4 * np.hypot((columns - x) / (half + 1), (rows - y - drop / 2) / (drop * 0.65))).clip(0, 1)
    cavity = paint.filled(SIZE, np.multiply((1, 0.45, 0.45), rng.uniform(15, 90)).tolist())
    cavity[: round(y + rng.uniform(-0.1, 0.3) * drop)] = min(_skin(rgb, mesh)[0], 230)
    return paint.over(rgb, cavity, inside.astype(np.float32))


def _hand(rgb: Picture, mesh: Field, _: Sequence[Picture], rng: Generator) -> tuple[Picture, Field]:
    limbs: list[hands.Limb] = []
    target, heading = _target(mesh, rng), rng.normal(0, 1.1)
    finger, spread = BOX * log_uniform(rng, 0.09, 0.17), rng.uniform(-0.02, 0.1)
    for side in (1, -1)[: 1 + chance(rng, 0.25)]:
        along = np.array([np.sin(heading * side), -np.cos(heading * side)]) * finger
        across = along[::-1] * (1, -1)
        knuckles = target - along * rng.uniform(-2, 3.5) + across * (side - 1) * 1.5
        limbs.append(([knuckles - along * 1.5, knuckles - along * 9], finger * 3.8))
        reach = rng.uniform(1.5, 4.5)
        for place in (-1.5, 1.5, -0.5, 0.5):
            root = knuckles + across * place * 0.95
            tip = root + (along + across * (place * spread + rng.normal(0, 0.03))) * (reach - abs(place) * 0.5)
            limbs.append(([root, (root + tip) / 2 + rng.normal(0, 0.1, 2) * finger, tip], finger))
    outline = np.zeros(SIZE, np.uint8)
    for path, width in limbs:
        paint.stroke(outline, path, width, [255])
    skin = np.minimum(_skin(rgb, mesh) * np.exp(rng.normal(0.05, 0.18) + rng.normal(0, 0.03, 3)), 255).tolist()
    front = hands.draw_limbs(paint.filled(SIZE, np.multiply(skin, 0.6).tolist()), limbs, skin, rng)
    if chance(rng, 0.6):  # creases, and the gaps between fingers
        lines = np.zeros(SIZE, np.uint8)
        for path, width in limbs:
            paint.stroke(lines, path, width, [rng.uniform(60, 255)])
            paint.stroke(lines, path, width - rng.uniform(2, 3), [0])
        front = paint.shade(front, 1 - paint.blur(paint.opacity_of(lines), 0.7) * rng.uniform(0.2, 0.7))
    return paint.shade(front, 1 + paint.clouds(SIZE, rng, 16) * rng.uniform(0, 0.12)), paint.opacity_of(outline)


def _thing(rgb: Picture, mesh: Field, textures: Sequence[Picture], rng: Generator) -> tuple[Picture, Field]:
    """A card, a cup, a scarf or a door's edge."""
    angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.3)
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turn = np.linspace(0, 2 * np.pi, 24)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    half = np.array([log_uniform(rng, 0.13, 0.9), log_uniform(rng, 0.2, 0.9)]) * BOX
    shape = np.sign(circle) * abs(circle) ** rng.choice([0.05, 0.4, 1]) * half
    centre = _target(mesh, rng)
    outwards = centre - mesh[4, :2] + rng.normal(0, 2, 2)
    centre = centre + outwards / np.linalg.norm(outwards) * half.min() * rng.uniform(0, 0.8)
    return _material(rgb, mesh, textures, rng), _area(centre + shape @ axes)


def _mask(rgb: Picture, mesh: Field, textures: Sequence[Picture], rng: Generator) -> tuple[Picture, Field]:
    """Some are pulled down under the nose, or under the chin."""
    worn = Mask.random(rng)
    mesh = mesh + np.float32([0, rng.uniform(0, 0.45) * BOX if chance(rng, 0.25) else 0, 0])
    white = worn._replace(colour=(255,) * 3, pleats=0, pattern=0).paint(np.zeros_like(rgb), mesh)
    front = worn.paint(rgb, mesh) if chance(rng, 0.6) else _material(rgb, mesh, textures, rng)
    bulge = 1 + paint.clouds(SIZE, rng, 5, rng.integers(4, 16)) * rng.uniform(0, 0.15)
    return paint.shade(front, bulge), paint.opacity_of(white[..., 0])


def _sunglasses(rgb: Picture, mesh: Field, _: Sequence[Picture], rng: Generator) -> tuple[Picture, Field]:
    """Shut eyes could not be seen behind them."""
    worn = Glasses.random(rng)._replace(tint=1.0)
    outline = worn._replace(colour=(0, 0, 0)).paint(np.full_like(rgb, 255), mesh)
    front = cv2.add(
        worn.paint(rgb, mesh), paint.shade(_material(rgb, mesh, [], rng), paint.spot(SIZE, rng, 0.1, 1) / 4)
    )
    return front, (outline[..., 0] < 128).astype(np.float32)


def _target(mesh: Field, rng: Generator) -> Field:
    """On a part of the face, or on its edge, where most things hide none."""
    point = rng.choice(_OVAL) if chance(rng, 0.25) else rng.choice([159, 386, 1, 13, 13, 0])
    return mesh[point, :2] + rng.normal(0, 0.06, 2) * BOX


def _material(rgb: Picture, mesh: Field, textures: Sequence[Picture], rng: Generator) -> Picture:
    if textures and chance(rng, 0.5):
        photo = textures[rng.integers(len(textures))]
        patch = faces.cut(photo, rng.uniform(80, 320, 2), log_uniform(rng, 30, 250), SIZE, rng.uniform(0, 360), 1)
        if chance(rng, 0.6):
            return patch
        grey = paint.saturate(patch, 0)[..., 0].astype(np.float32) + 30
        return paint.shade(paint.filled(SIZE, _skin(rgb, mesh).tolist()), (grey / grey.mean()) ** 0.6)
    colour = _skin(rgb, mesh).tolist() if chance(rng, 0.25) else random_colour(rng, 5, rng.choice([60, 255]), 0.5)
    return paint.shade(
        paint.filled(SIZE, colour), 1 + paint.clouds(SIZE, rng, rng.integers(3, 20)) * rng.uniform(0, 0.15)
    )


def _skin(rgb: Picture, mesh: Field) -> Field:
    x, y = mesh[[50, 280, 101, 330, 195, 151], :2].clip(0, SIZE[0] - 1).astype(int).T
    return np.median(rgb[y, x], 0)


def _area(points: Field, softness: float = 0) -> Field:
    mask = np.zeros(SIZE, np.uint8)
    paint.polygon(mask, points, [255])
    return paint.blur(paint.opacity_of(mask), softness)
