"""Remake the network of the gates for a covered face and shut eyes. From plugins/: python -m recipes.visibility -h."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from facepad.files import write_atomically

from . import covers, eyelids, faces
from .faces import Portrait
from .networks import CoverNet, EyeNet, to_onnx, train

EXAMPLES, STEPS = 40_000, 3000
FINE_EXAMPLES, FINE_STEPS, FINE_RATE = 8000, 400, 1e-3


def drawn(example: Callable[..., tuple[Any, ...]], among: Sequence[Portrait], count: int) -> list[NDArray[Any]]:
    """A webcam's frames are much alike, so together they count by the root of their number."""
    _, source, counts = np.unique([face.source for face in among], return_inverse=True, return_counts=True)
    weights = np.where([face.is_webcam for face in among], 5 / np.sqrt(counts[source]), 1)
    rng = np.random.default_rng(0)
    chosen = rng.choice(len(among), count, p=weights / weights.sum())
    return [np.array(column) for column in zip(*(example(among[index], rng=rng) for index in chosen), strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Paint covers and shut eyes on real faces, and learn to see them.")
    parser.add_argument("captures", type=Path, help="the training captures, a folder and a manifest.csv a set")
    parser.add_argument("output", type=Path, help="the network's file")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)

    people, rng = faces.read_faces(options.captures), np.random.default_rng(0)
    people += [turned for face in people[::3] if (turned := faces.turned(face, rng))]
    # Real hands over faces are left out, so that they can test it.
    people = [face for face in people if not face.label]

    eye_net = EyeNet()
    train(eye_net, drawn(eyelids.example, people, EXAMPLES), STEPS)
    cover_net, covered = CoverNet(), partial(covers.example, textures=faces.read_textures(options.captures))
    train(cover_net, drawn(covered, people, EXAMPLES), STEPS)
    train(cover_net, drawn(partial(covered, finds_anew=True), people, FINE_EXAMPLES), FINE_STEPS, FINE_RATE)
    write_atomically(options.output, to_onnx(cover_net, eye_net))


if __name__ == "__main__":
    main()
