"""Simulated attacks on live captures, for a user who has filmed none."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from facepad._data.labels import LIVE
from facepad._data.samples import Sample
from facepad._frames.frame import Frame
from facepad._frames.sampling import sample_rgb
from facepad._runtime.engine import Engine
from facepad._runtime.inputs import frame_inputs
from facepad.simulation import AttackKind, simulate_attack, simulate_camera

_ATTACKS: dict[str, AttackKind] = {"simulated_print": "print", "simulated_replay": "replay"}
_LONGEST_SIDE = 960
_MAX_FRAMES = 12


def simulated_samples(samples: Sequence[Sample], seed: int) -> list[Sample]:
    """For each live sample a print, a replay, and itself through other cameras, so that no camera means attack."""
    rng = np.random.default_rng(seed)
    return [
        dataclasses.replace(sample, kind=kind, simulation_seed=int(rng.integers(2**62)))
        for sample in samples
        if sample.is_live
        for kind in (LIVE, *_ATTACKS)
    ]


def simulated_frames(
    engine: Engine, path: Path, count: int | None, kind: str, seed: int
) -> Iterator[tuple[int, Frame | None, None]]:
    """Each frame has a scene of its own. `engine` finds the face, and gives its `box`."""
    rng = np.random.default_rng(seed)
    for number, rgb in sample_rgb(path, min(count or _MAX_FRAMES, _MAX_FRAMES)):
        if (scale := _LONGEST_SIDE / max(rgb.shape)) < 1:
            size = [max(round(side * scale), 1) for side in rgb.shape[1::-1]]
            rgb = np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA))
        found = engine.run(frame_inputs(Frame.from_rgb(rgb)))
        if not found["face_found"]:
            continue
        try:
            if kind != LIVE:
                rgb = simulate_attack(rgb, tuple(found["box"].tolist()), _ATTACKS[kind], rng)
            # Half of the attacks keep the look of the user's own camera, as the original live frames do.
            if kind == LIVE or rng.random() < 0.5:
                rgb = simulate_camera(rgb, rng)
        except ValueError:  # a picture or a face too small to simulate
            continue
        yield number, Frame.from_rgb(rgb), None
