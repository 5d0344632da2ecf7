"""The pictures that the networks learn from, in folds that share no source. docs/model-card.md gives their licences."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from facepad.plugin import Weights, from_wheel
from facepad.simulation import paint
from facepad.simulation.paint import Picture

from . import panoramas
from .probes import find_face, without_bars
from .shots import Shot, make_shot, scraps

SEGMENTER = Weights(
    "selfie_segmentation.tflite",
    "9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
    "Google's MediaPipe 0.10.14",
    "Apache-2.0",
    from_wheel("mediapipe==0.10.14", "mediapipe/modules/selfie_segmentation/selfie_segmentation.tflite"),
)
FOLDS = 4
PORTRAIT_SETS = ["us_house", "us_senate", "canada_students"]
WEBCAM_SETS = ["roboflow_upademo", "rounak_webcam", "rooms"]
_USUAL_PROPORTION = 0.83
"""A mesh's width over its height."""


@dataclass(frozen=True)
class Sources:
    portraits: list[Shot]
    live_frames: list[list[Shot]]
    """A list for each source, as with the attacks."""
    attack_frames: list[list[Shot]]
    views: list[Picture]
    """Photographs of rooms and streets."""
    scraps: list[Picture]
    """Sharp, real clutter. Without it a network learns that only attacks have any."""


def read_fold(captures: Path, fold: int) -> Sources:
    """Sources are dealt to the folds in turn, so the two that have real attacks are in different ones."""
    by_source: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for file, row in _listed(captures, WEBCAM_SETS):
        by_source[row["source"]][row["label"]].append(file)
    ours = list(by_source.values())[fold::FOLDS]
    live = [_shots(_restored(files["bona_fide"])) for files in ours]
    attacks = [_shots(_restored(files["attack"])) for files in ours if "attack" in files]
    portraits = _shots([_read(file) for file, _ in list(_listed(captures, PORTRAIT_SETS))[fold::FOLDS]])

    rng, views = np.random.default_rng(fold), []
    for file, _ in _listed(captures, ["backgrounds"]):
        views += panoramas.views(file, rng) if file.suffix == ".hdr" else [_reduced(_read(file), 480)] * 3
    people = portraits + [shot for group in live for shot in group]
    return Sources(portraits, live, attacks, views, [scrap for shot in people for scrap in scraps(shot)])


def _listed(captures: Path, sets: Sequence[str]) -> Iterator[tuple[Path, dict[str, str]]]:
    for name in sets:
        for row in csv.DictReader((captures / name / "manifest.csv").read_text("utf-8").splitlines()):
            yield captures / name / row["path"], row


def _read(file: Path) -> Picture:
    return np.asarray(cv2.imread(str(file), cv2.IMREAD_COLOR_RGB))


def _reduced(rgb: Picture, longest: int) -> Picture:
    scale = min(longest / max(rgb.shape), 1)
    return cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _restored(files: Sequence[Path]) -> list[Picture]:
    """One source's frames as its camera gave them. Exports add bars, swap red and blue, and stretch frames square."""
    pictures = [without_bars(_read(file)) for file in files]
    faces = [(rgb, found[1][:, :2]) for rgb in pictures if (found := find_face(rgb))]
    red, _, blue = np.median([cv2.getRectSubPix(rgb, (9, 9), mesh[1].tolist()).mean((0, 1)) for rgb, mesh in faces], 0)
    if blue > red * 1.25:
        pictures = [np.ascontiguousarray(rgb[..., ::-1]) for rgb in pictures]
    meshes = [mesh for _, mesh in faces]
    proportion = np.median([np.hypot(*(mesh[234] - mesh[454])) / np.hypot(*(mesh[10] - mesh[152])) for mesh in meshes])
    width, height = paint.size_of(pictures[0])
    if abs(width / height - 1) > 0.05 or abs(proportion / _USUAL_PROPORTION - 1) < 0.08:
        return pictures
    stretch = (_USUAL_PROPORTION / proportion) ** 2.2  # the mesh follows less than half of a stretch
    shrink = {"fx": min(stretch, 1), "fy": min(1 / stretch, 1)}
    return [cv2.resize(rgb, None, **shrink, interpolation=cv2.INTER_AREA) for rgb in pictures]


def _shots(pictures: Sequence[Picture]) -> list[Shot]:
    segmenter = cv2.dnn.readNetFromTFLite(np.frombuffer(SEGMENTER.read(), np.uint8))
    return [make_shot(rgb, *found, segmenter) for rgb in pictures if (found := find_face(rgb))]
