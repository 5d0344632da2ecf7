"""Edits that test the quality gates. Only the mask, glasses and fringe are painted by code that training uses too."""

import cv2
import numpy as np
from liveness_edits import Edit, Picture
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from facepad import DetectedFace as Face
from facepad.simulation.accessories import Fringe, Glasses, Mask

_EYES = [33, 161, 159, 157, 133, 154, 145, 163], [362, 384, 386, 388, 263, 390, 374, 381]
_JAW = [132, 58, 172, 150, 148, 152, 377, 379, 397, 288, 361, 427, 326, 97, 207]
_LIPS = [61, 39, 0, 269, 291, 405, 17, 181]
_OPENING = [151, 298, 368, 447, 435, 379, 175, 150, 215, 227, 139, 68]


def card_over_half(rgb: Picture, face: Face, rng: Generator) -> Picture:
    left, right = np.array([0, 0.6]) * rng.choice([-1, 1])
    corners = np.array([[left, -0.6], [right, -0.6], [right, 0.7], [left, 0.7]]) * face.box[2] + face.points[2]
    return _painted(rgb, _inside(rgb, corners), rng.uniform(0, 240, 3))


def palm_over_mouth(rgb: Picture, face: Face, rng: Generator) -> Picture:
    palm = cv2.ellipse2Poly((0, 0), (36, 22), int(rng.uniform(-25, 25)), 0, 360, 10) / 100 * face.box[2]
    return _painted(rgb, _inside(rgb, palm + face.landmarks[13, :2]), _skin(rgb, face))


def shut_eyes(rgb: Picture, face: Face, rng: Generator) -> Picture:
    skin, side = _skin(rgb, face), face.box[2]
    for eye in (face.landmarks[outline, :2] for outline in _EYES):
        rgb = _painted(rgb, _inside(rgb, eye.mean(0) + (eye - eye.mean(0)) * (1.3, 1.8)), skin * 0.85)
        lashes = eye[[4, 5, 6, 7, 0]].round().astype(int)
        cv2.polylines(rgb, [lashes], False, (skin * 0.3).tolist(), max(round(side / 90), 1), cv2.LINE_AA)
    return rgb


def beard(rgb: Picture, face: Face, rng: Generator) -> Picture:
    hair = _inside(rgb, face.landmarks[_JAW, :2]) * (1 - _inside(rgb, face.landmarks[_LIPS, :2]))
    return _painted(rgb, hair * rng.uniform(0.7, 1, hair.shape), (35, 28, 24))


def headscarf(rgb: Picture, face: Face, rng: Generator) -> Picture:
    head = cv2.ellipse2Poly((0, 0), (70, 95), 0, 0, 360, 10) / 100 * face.box[2] + face.points[2]
    return _painted(rgb, _inside(rgb, head) * (1 - _inside(rgb, face.landmarks[_OPENING, :2])), rng.uniform(0, 200, 3))


def clear_glasses(rgb: Picture, face: Face, rng: Generator) -> Picture:
    return Glasses.random(rng)._replace(tint=0).paint(rgb, face.landmarks)


def wearing(kind: type[Mask | Fringe]) -> Edit:
    return lambda rgb, face, rng: kind.random(rng).paint(rgb, face.landmarks)


COVERS: dict[str, Edit] = {"a mask": wearing(Mask), "a card over half": card_over_half, "a flat palm": palm_over_mouth}
DRESS: dict[str, Edit] = {
    "glasses": clear_glasses,
    "a fringe": wearing(Fringe),
    "a beard": beard,
    "a headscarf": headscarf,
}


def far_away(rgb: Picture, face: Face, rng: Generator) -> Picture:
    """The face is 100 px wide, in a 1080p frame."""
    small = _scaled(rgb, 100 / face.box[2])[:1080, :1920]
    spare = np.subtract((1080, 1920), small.shape[:2])
    top, left = rng.integers(spare + 1)
    return cv2.copyMakeBorder(small, top, spare[0] - top, left, spare[1] - left, cv2.BORDER_REPLICATE)


def with_poster(photo: Picture, shown: Face) -> Edit:
    """Beside the head, with a face 70% of its size. The frame is widened if it has no room."""
    left, top, side, _ = (round(value) for value in shown.box)
    head = photo[max(top - side // 3, 0) : top + side + side // 6, max(left - side // 8, 0) : left + side + side // 8]

    def edit(rgb: Picture, face: Face, rng: Generator) -> Picture:
        poster = _scaled(head, 0.7 * face.box[2] / side)[: len(rgb)]
        rgb = np.pad(rgb, [(0, 0), (max(poster.shape[1] - max(round(face.box[0]), 0), 0), 0), (0, 0)], "edge")
        rgb[: len(poster), : poster.shape[1]] = poster
        return rgb

    return edit


def identity_card(photo: Picture, scale: float) -> Picture:
    """A London portrait and its faint grey copy, on a card on a table, 900×600."""
    card, portrait = np.full((440, 720, 3), (215, 230, 225), np.uint8), _scaled(photo[90:730, 142:668], 0.44)
    copy = _scaled(portrait, 0.6).mean(2, keepdims=True) * 0.6 + 90
    card[80:, 30:][: len(portrait), : portrait.shape[1]] = portrait
    card[240:, 550:][: len(copy), : copy.shape[1]] = copy
    table, card = np.full((600, 900, 3), (130, 100, 70), np.uint8), _scaled(card, scale)
    table[80:, 90:][: len(card), : card.shape[1]] = card
    return table


def _scaled(rgb: Picture, factor: float) -> Picture:
    return cv2.resize(rgb, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


def _skin(rgb: Picture, face: Face) -> NDArray[np.float64]:
    x, y = face.landmarks[[101, 330, 118, 347, 195], :2].clip(0, np.array(rgb.shape[1::-1]) - 1).astype(int).T
    return np.median(rgb[y, x], 0)


def _inside(rgb: Picture, outline: NDArray[np.floating]) -> NDArray[np.float32]:
    return cv2.blur(cv2.fillPoly(np.zeros(rgb.shape[:2], np.float32), [outline.round().astype(int)], 1), (3, 3))


def _painted(rgb: Picture, opacity: NDArray[np.floating], colour: ArrayLike) -> Picture:
    opacity = opacity.astype(np.float32)
    return cv2.blendLinear(rgb, np.full_like(rgb, np.round(colour)), 1 - opacity, opacity)
