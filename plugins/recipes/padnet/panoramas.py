"""Views of real rooms and streets, from the CC0 panoramas in the npm package @pmndrs/assets."""

import base64
import io
import tarfile
from pathlib import Path

import cv2
import numpy as np
import OpenEXR
from numpy.random import Generator

from facepad.simulation.paint import Field, Picture, log_uniform

INDOORS = ["apartment", "bridge", "esplanade", "hall", "lab", "lobby", "warehouse", "workshop"]
OUTDOORS = ["city", "forest", "park", "sunset", "venice"]


def views(package: Path, rng: Generator) -> list[Picture]:
    found = []
    with tarfile.open(package) as archive:
        for name in INDOORS + OUTDOORS:
            script = archive.extractfile(f"package/hdri/{name}.exr.js")
            assert script is not None
            exr = base64.b64decode(script.read().split(b"base64,")[1])
            [layer] = OpenEXR.File(io.BytesIO(exr)).channels().values()
            radiance = np.nan_to_num(layer.pixels[..., :3].astype(np.float32)).clip(0, 100)
            found += [_view(radiance, rng) for _ in range(100 if name in INDOORS else 40)]
    return found


def _view(radiance: Field, rng: Generator) -> Picture:
    """A wide-angle photograph taken from the panorama's centre, exposed automatically."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 224) * rng.uniform(0.8, 1.6)] * 2)
    pitch = rng.normal(0.12, 0.2)
    down, ahead = y * np.cos(pitch) - np.sin(pitch), y * np.sin(pitch) + np.cos(pitch)
    column = (np.arctan2(x, ahead) / (2 * np.pi) + rng.random()) % 1 * radiance.shape[1]
    row = (np.arctan2(down, np.hypot(x, ahead)) / np.pi + 0.5) * radiance.shape[0]
    maps = column.astype(np.float32), row.astype(np.float32)
    exposure = log_uniform(rng, 0.12, 0.5) / np.median(radiance[int(row.min()) : int(row.max())])
    exposed = ((radiance * exposure).clip(0, 1) ** 0.45 * 255).astype(np.uint8)
    return cv2.remap(exposed, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)
