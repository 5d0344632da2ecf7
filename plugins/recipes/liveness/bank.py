"""Scenes drawn once, with what the teachers see in each, and kept as JPEG so that they fit in memory."""

import io
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facepad.files import write_atomically
from facepad.simulation.paint import Box, Field, Picture

from .probes import dinov2_embedding, find_face, silent_face
from .scenes import PASTED_SHARES, SHARES, Scene, random_scene, real_scenes
from .sources import read_fold

SHARD_SCENES = 2000
SHARDS = [(None, True), *[(SHARES, True)] * 3, *[(SHARES, False)] * 4, (PASTED_SHARES, True)]
"""Of each fold: the kinds of scene, or None for the real frames; and whether DINOv2, which is slow, sees them."""


class Example(NamedTuple):
    jpeg: Picture
    box: Box
    kind: str
    fold: int
    silent_face: Field
    dinov2: Field
    """Its embedding, or empty."""

    @property
    def label(self) -> str:
        return self.kind.partition(",")[0]

    def picture(self) -> Picture:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR_RGB))


def fill_fold(captures: Path, work: Path, fold: int) -> list[Path]:
    """The fold's files. Those that are there already are kept."""
    cv2.setNumThreads(1)
    paths = [work / f"fold-{fold}-shard-{number}.npz" for number in range(len(SHARDS))]
    if missing := [(number, path) for number, path in enumerate(paths) if not path.exists()]:
        sources = read_fold(captures, fold)
    for number, path in missing:
        rng = np.random.default_rng([fold, number])
        shares, with_dinov2 = SHARDS[number]
        scenes = (
            (random_scene(sources, shares, rng) for _ in itertools.count()) if shares else real_scenes(sources, rng)
        )
        examples = filter(None, (_example(scene, fold, with_dinov2) for scene in scenes))
        _write(path, list(itertools.islice(examples, SHARD_SCENES)))
        print(f"wrote {path}", flush=True)
    return paths


def _example(scene: Scene, fold: int, with_dinov2: bool) -> Example | None:
    """None when the detector would judge another face, or none."""
    jpeg = cv2.imencode(".jpg", scene.rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 96])[1]
    rgb = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
    found = find_face(rgb)
    if not found or np.abs(np.subtract(found[0], scene.box)).max() > 0.35 * scene.box[2]:
        return None
    box = found[0]
    embedding = dinov2_embedding(rgb, box) if with_dinov2 else np.zeros(0)
    return Example(jpeg, box, scene.kind, fold, silent_face(rgb, box), embedding.astype(np.float16))


def _write(path: Path, examples: list[Example]) -> None:
    jpegs, *others = zip(*examples, strict=True)
    content = io.BytesIO()
    np.savez(content, np.concatenate(jpegs), np.cumsum([len(jpeg) for jpeg in jpegs]), *others)
    write_atomically(path, content.getvalue())


def read_shards(paths: Iterable[Path]) -> list[Example]:
    examples: list[Example] = []
    for path in paths:
        with np.load(path) as shard:
            jpegs, ends, *others = shard.values()
        examples += map(Example, np.split(jpegs, ends[:-1]), *others)
    return examples
