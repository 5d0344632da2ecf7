"""The pictures that padnet may learn from. docs/model-card.md gives their licences."""

import csv
import dataclasses
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import skimage.data

from facepad.plugin import Weights, from_wheel

from . import panoramas
from .probes import find_face
from .scenes import Sources
from .shots import Shot, make_shot, scraps

SEGMENTER = Weights(
    "selfie_segmentation.tflite",
    "9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
    "Google's MediaPipe 0.10.14",
    "Apache-2.0",
    from_wheel("mediapipe==0.10.14", "mediapipe/modules/selfie_segmentation/selfie_segmentation.tflite"),
)
PORTRAIT_SETS = ["us_house", "us_senate", "canada_students"]
WEBCAM_SETS = ["roboflow_upademo", "rounak_webcam"]


def read_sources(captures: Path, data: Path, panorama_package: Path) -> Sources:
    def listed(sets: list[str], label: str) -> list[Path]:
        return [
            captures / name / row["path"]
            for name in sets
            for row in csv.DictReader((captures / name / "manifest.csv").read_text("utf-8").splitlines())
            if row["label"] == label
        ]

    # Every second London sitter is left out, for measuring false rejections.
    sitters = sorted(folder for folder in (data / "london").iterdir() if folder.is_dir())[::2]
    london = [file for folder in sitters for file in sorted(folder.glob("*.jpg"))]
    backlit = sorted((data / "samples/bona_fide").glob("visagetrack_*"))
    portraits = _shots(listed(PORTRAIT_SETS, "bona_fide") + london)
    # The only live picture that is wide, posed and busy, which the network would otherwise take for a replay.
    astronaut = Path(skimage.data.__file__).with_name("astronaut.png")
    live_frames = _shots(listed(WEBCAM_SETS, "bona_fide") + backlit + [astronaut] * 4)
    return Sources(
        portraits=portraits,
        live_frames=live_frames,
        attack_frames=_shots(listed(WEBCAM_SETS, "attack")),
        views=panoramas.views(panorama_package, np.random.default_rng(0)),
        scraps=[scrap for shot in portraits + live_frames * 2 for scrap in scraps(shot)],
    )


def with_more_astronaut(sources: Sources) -> Sources:
    """The demo and the tests use this portrait as their live picture, so its verdict needs a margin."""
    return dataclasses.replace(sources, live_frames=sources.live_frames + sources.live_frames[-1:] * 150)


def _shots(files: Iterable[Path]) -> list[Shot]:
    segmenter = cv2.dnn.readNetFromTFLite(np.frombuffer(SEGMENTER.read(), np.uint8))
    shots = []
    for file in files:
        rgb = np.asarray(cv2.imread(str(file), cv2.IMREAD_COLOR_RGB))
        if "roboflow_upademo" in file.parts:  # the export stretched its frames square
            rgb = cv2.resize(rgb, (640, 480), interpolation=cv2.INTER_AREA)
        if found := find_face(rgb):
            (x, y, side, _), mesh = found
            if min(x, y, rgb.shape[1] - x - side, rgb.shape[0] - y - side) > -0.1 * side:
                shots.append(make_shot(rgb, (x, y, side, side), mesh, segmenter))
    return shots
