"""The real faces that the network learns from. labels.csv, which is model-labelled, lists the unusual ones."""

import csv
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import paint, simulate_camera
from facepad.simulation.paint import Field, Picture, chance, log_uniform

from ..liveness.probes import find_face

PORTRAIT_SETS = ["us_house", "us_senate", "canada_students"]
WEBCAM_SETS = ["roboflow_upademo", "rounak_webcam", "rooms"]
SIDE, BOX = 224, 176
"""Of an upright picture, and of the face's box in its middle."""
RIGHT_EYE, LEFT_EYE = [33, 133], [362, 263]


class Portrait(NamedTuple):
    rgb: Picture
    mesh: Field
    source: str
    is_webcam: bool
    label: str
    """`covered`, `partly_covered` or nothing."""


def read_faces(captures: Path) -> list[Portrait]:
    labels = {row["file"]: row["label"] for row in _rows(Path(__file__).with_name("labels.csv"))}
    faces = []
    for name in PORTRAIT_SETS + WEBCAM_SETS:
        for row in _rows(captures / name / "manifest.csv"):
            rgb = cv2.imread(str(captures / name / row["path"]), cv2.IMREAD_COLOR_RGB)
            if row["label"] == "bona_fide" and (found := find_face(rgb)):
                label = labels.get(Path(row["path"]).name, "")
                faces.append(Portrait(*_upright(rgb, *found), row["subject"], name in WEBCAM_SETS, label))
    return faces


def turned(face: Portrait, rng: Generator) -> Portrait | None:
    """The head turned by up to 40°, which few of the captures show."""
    x, y = face.mesh[:, :2].clip(0, SIDE - 1).astype(int).T
    heights = np.zeros((SIDE, SIDE, 3), np.float32)
    heights[y, x, 0], heights[y, x, 1] = face.mesh[:, 2].max() - face.mesh[:, 2], 1
    heights = paint.blur(heights, 6)
    angle, columns = np.radians(rng.uniform(15, 40)), np.arange(SIDE)
    moved = (columns - SIDE / 2) * np.cos(angle) + heights[..., 0] / (heights[..., 1] + 3e-4) * np.sin(angle)
    # What moves behind a nearer part of the face is hidden.
    sources = np.float32([np.interp(columns - SIDE * 0.35, row, columns) for row in np.maximum.accumulate(moved, 1)])
    rows = np.float32(np.broadcast_to(columns[:, None], sources.shape))
    rgb = cv2.remap(face.rgb, sources, rows, cv2.INTER_LINEAR)
    rgb = cv2.copyMakeBorder(rgb, *[SIDE // 4] * 4, cv2.BORDER_REPLICATE)
    return (found := find_face(rgb)) and Portrait(*_upright(rgb, *found), *face[2:])


def read_textures(captures: Path) -> list[Picture]:
    files = sorted((captures / "backgrounds").rglob("*.jpg"))
    return [paint.resize(cv2.imread(str(file), cv2.IMREAD_COLOR_RGB), (400, 400)) for file in files]


def filmed(rgb: Picture, is_webcam: bool, rng: Generator) -> Picture:
    """In other light, with other skin, through another camera. None of it depends on the label."""
    size = paint.size_of(rgb)
    light = 1 + paint.ramp(size, rng.uniform(0, 7)) * rng.uniform(0, 1.5) + paint.clouds(size, rng, 4) * 0.08
    if chance(rng, 0.12):  # a cast shadow
        light *= 1 - rng.uniform(0.2, 0.6) / (1 + np.exp(paint.clouds(size, rng, 3).clip(-3, 3) * rng.uniform(3, 12)))
    rgb = paint.shade(rgb, light)
    if chance(rng, 0.15 if is_webcam else 0.45):
        rgb = paint.tone(rgb, gamma=rng.uniform(1.2, 2.2), gain=rng.uniform(0.45, 1))
    elif chance(rng, 0.25):
        rgb = paint.tone(rgb, gain=rng.uniform(1, 1.7), black=rng.uniform(0, 0.3))
    if chance(rng, 0.4 if is_webcam else 0.85):
        rgb = simulate_camera(rgb, rng)
    if chance(rng, 0.1):
        rgb = paint.saturate(rgb, 0)
    return paint.tone(rgb, gain=np.exp(rng.normal(0, 0.08, 3)) * (log_uniform(rng, 0.4, 1) if chance(rng, 0.2) else 1))


def cut(picture: Picture, centre: Field, width: float, size: paint.Size, degrees: float, squeeze: float) -> Picture:
    """A crop `width` wide, sampled twice each way as the graph does."""
    matrix = cv2.getRotationMatrix2D(np.asarray(centre).tolist(), degrees, 2 * size[0] / width)
    matrix[:, 2] -= centre
    matrix[0] *= squeeze
    matrix[:, 2] += np.subtract(size, 0.5)
    large = cv2.warpAffine(picture, matrix, (2 * size[0], 2 * size[1]), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, size)


def roll(mesh: Field) -> float:
    """In degrees."""
    across = mesh[LEFT_EYE].mean(0) - mesh[RIGHT_EYE].mean(0)
    return float(np.degrees(np.arctan2(across[1], across[0])))


def _upright(rgb: Picture, box: paint.Box, mesh: Field) -> tuple[Picture, Field]:
    centre, scale = np.add(box[:2], box[2] / 2), BOX / box[2]
    matrix = cv2.getRotationMatrix2D(centre.tolist(), roll(mesh), scale)
    matrix[:, 2] += SIDE / 2 - centre
    upright = cv2.warpAffine(paint.blur(rgb, 0.4 / scale), matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    flat = (mesh[:, :2] - 0.5) @ matrix[:, :2].T + matrix[:, 2]
    return upright, np.column_stack([flat, mesh[:, 2] * scale]).astype(np.float32)


def _rows(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text("utf-8").splitlines()))
