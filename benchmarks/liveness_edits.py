"""Edits of real frames, for measuring. They share no code with those that the networks are trained on."""

from collections import defaultdict
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facepad import DetectedFace as Face
from facepad import Frame, Pipeline, Result
from facepad._data.samples import Sample
from facepad._frames.pictures import read_rgb

Picture = NDArray[np.uint8]
Edit = Callable[[Picture, Face, Generator], Picture]
CHEEKS = 234, 454


def check_edited(
    samples: list[Sample], edits: dict[str, Edit], pipelines: dict[str, Pipeline]
) -> dict[tuple[str, str], list[Result]]:
    """By edit and model, a result for each sample. One in which no face is found stays as it is."""
    results, rng = defaultdict(list), np.random.default_rng(0)
    for sample in samples:
        rgb = read_rgb(sample.path)[0]
        face = pipelines["small"].check(Frame.from_rgb(rgb)).face
        for how, edit in edits.items():
            frame = Frame.from_rgb(np.ascontiguousarray(edit(rgb, face, rng) if face else rgb))
            for name, pipeline in pipelines.items():
                results[how, name].append(pipeline.check(frame))
    return results


def plain(rgb: Picture, face: Face, rng: Generator) -> Picture:
    return rgb


def close(least: float, most: float) -> Edit:
    """Cut to 3:4, with the cheeks so much of the width. Where the frame is too small for that, they are more."""

    def edit(rgb: Picture, face: Face, rng: Generator) -> Picture:
        whole, cheeks = np.array(rgb.shape[1::-1]), face.landmarks[CHEEKS, :2]
        size = np.array([1, 4 / 3]) * np.linalg.norm(cheeks[0] - cheeks[1]) / rng.uniform(least, most)
        size = (size * min(1, *(whole / size))).astype(int)
        left, top = np.clip(_center(face) - size / 2, 0, whole - size).astype(int)
        return rgb[top : top + size[1], left : left + size[0]]

    return edit


def behind(half_size: tuple[float, float], frame: tuple[int, ...], fill: tuple[int, ...] | None) -> Edit:
    """A framed rectangle on the wall behind the head. Its size is in faces."""

    def edit(rgb: Picture, face: Face, rng: Generator) -> Picture:
        side, wall = face.box[2], rgb.copy()
        center = _center(face) + rng.normal(0, 0.15, 2) * side
        corners = [(center + sign * side * np.array(half_size)).astype(int).tolist() for sign in (-1, 1)]
        if fill:
            cv2.rectangle(wall, *corners, fill, cv2.FILLED)
        cv2.rectangle(wall, *corners, frame, max(round(side * 0.09), 2))
        person = _person(rgb, face)[..., None]
        return (rgb * person + cv2.GaussianBlur(wall, (0, 0), side / 120) * (1 - person)).astype(np.uint8)

    return edit


def _person(rgb: Picture, face: Face) -> NDArray[np.float32]:
    """A head and shoulders, roughly."""
    mask, side = np.zeros(rgb.shape[:2], np.float32), face.box[2]
    for down, axes in ((-0.12, (0.58, 0.78)), (0.6, (0.36, 0.5)), (2.6, (1.5, 2))):
        center = (_center(face) + np.array([0, down * side])).astype(int).tolist()
        cv2.ellipse(mask, center, [round(axis * side) for axis in axes], 0, 0, 360, 1, cv2.FILLED)
    return cv2.GaussianBlur(mask, (0, 0), side / 80)


def _center(face: Face) -> NDArray[np.float64]:
    return np.add(face.box[:2], face.box[2] / 2)


def barred(rgb: Picture, face: Face, rng: Generator) -> Picture:
    """Cut to portrait and shown between black bars, as video calls do; or letterboxed."""
    if rng.random() < 0.5:
        return np.pad(rgb, [(rgb.shape[0] // 5,) * 2, (0, 0), (0, 0)])
    rgb = close(0.1, 0.1)(rgb, face, rng)
    return np.pad(rgb, [(0, 0), (rgb.shape[1] // 2,) * 2, (0, 0)])


def turned(*quarters: int) -> Edit:
    return lambda rgb, _, rng: np.rot90(rgb, rng.choice(quarters))


def gained(*gains: float) -> Edit:
    return lambda rgb, *_: (rgb * np.array(gains)).clip(0, 255).astype(np.uint8)


def blurred(rgb: Picture, face: Face, rng: Generator) -> Picture:
    return cv2.GaussianBlur(rgb, (0, 0), face.box[2] * 0.015)


def cartoon(rgb: Picture, face: Face, rng: Generator) -> Picture:
    for _ in range(4):
        rgb = cv2.bilateralFilter(rgb, 9, 60, 9)
    gray = cv2.medianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 5)
    return (
        rgb // 32 * 32 * cv2.adaptiveThreshold(gray, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 9, 5)[..., None]
    )


OF_LIVE_FRAMES: dict[str, Edit] = {
    "a window behind": behind((1.1, 1.2), (240, 238, 230), (185, 210, 235)),
    "a screen behind": behind((1.5, 0.95), (15, 15, 18), (45, 70, 110)),
    "a door frame behind": behind((1.0, 1.6), (95, 60, 35), None),
    "bars": barred,
    "sideways": turned(1, 3),
    "upside down": turned(2),
    "a cool cast": gained(0.8, 1, 1.15),
    "a warm cast": gained(1.15, 1, 0.8),
    "half the light": gained(0.5),
    "1.5 times the light": gained(1.5),
    "blur": blurred,
}
DRAWINGS: dict[str, Edit] = {
    "cartoon": cartoon,
    "watercolour": lambda rgb, *_: cv2.stylization(rgb),
    "pencil": lambda rgb, *_: cv2.pencilSketch(rgb, shade_factor=0.05)[1],
}
