"""Scenes drawn once, with the teacher's opinion of each, and kept as JPEG so that they fit in memory."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facepad.files import write_atomically
from facepad.simulation.paint import Box, Picture

from .probes import teacher_logit
from .scenes import Sources, random_scene

SHARD_SCENES = 5000


class Example(NamedTuple):
    jpeg: Picture
    box: Box
    is_live: bool
    teacher: float


def write_shard(path: Path, sources: Sources, seed: int, count: int = SHARD_SCENES) -> None:
    rng = np.random.default_rng(seed)
    scenes = [random_scene(sources, rng) for _ in range(count)]
    jpegs = [cv2.imencode(".jpg", scene.rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 95])[1] for scene in scenes]
    facts = [(*scene.box, scene.kind.startswith("live"), teacher_logit(scene.rgb, scene.box)) for scene in scenes]
    content = io.BytesIO()
    np.savez(content, jpegs=np.concatenate(jpegs), ends=np.cumsum([len(jpeg) for jpeg in jpegs]), facts=facts)
    write_atomically(path, content.getvalue())


def read_shards(paths: Iterable[Path]) -> list[Example]:
    examples = []
    for path in paths:
        with np.load(path) as shard:
            for jpeg, facts in zip(np.split(shard["jpegs"], shard["ends"][:-1]), shard["facts"].tolist(), strict=True):
                examples.append(Example(jpeg, tuple(facts[:4]), bool(facts[4]), facts[5]))
    return examples
