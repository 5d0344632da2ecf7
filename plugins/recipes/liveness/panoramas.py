"""Views of real rooms and streets, from high-dynamic-range panoramas."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation.paint import Field, Picture, log_uniform

VIEWS, SIDE = 16, 288


def views(panorama: Path, rng: Generator) -> list[Picture]:
    radiance = np.asarray(cv2.imread(str(panorama), cv2.IMREAD_UNCHANGED))[..., ::-1].clip(0, 100)
    return [_view(radiance, rng) for _ in range(VIEWS)]


def _view(radiance: Field, rng: Generator) -> Picture:
    """A wide-angle photograph taken from the panorama's centre, exposed automatically."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, SIDE) * rng.uniform(0.7, 1.4)] * 2)
    pitch = rng.normal(0.08, 0.15)
    down, ahead = y * np.cos(pitch) - np.sin(pitch), y * np.sin(pitch) + np.cos(pitch)
    column = (np.arctan2(x, ahead) / (2 * np.pi) + rng.random()) % 1 * radiance.shape[1]
    row = (np.arctan2(down, np.hypot(x, ahead)) / np.pi + 0.5) * radiance.shape[0]
    seen = cv2.remap(
        radiance, column.astype(np.float32), row.astype(np.float32), cv2.INTER_CUBIC, None, cv2.BORDER_WRAP
    )
    exposure = log_uniform(rng, 0.12, 0.5) / max(np.median(seen), 1e-4)
    return ((seen * exposure).clip(0, 1) ** 0.45 * 255).astype(np.uint8)
