"""Frequency features of the face."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from facepad.plugin import Booleans, Face, Feature, Floats, Region, RegisterStage, Sampler, Tensor, concat, hookimpl, op

SIDE = 96
_WINDOW = np.outer(np.hanning(SIDE), np.hanning(SIDE)) / SIDE
_LUMA = np.array([[0.299, 0.587, 0.114]])
_NOISE_FLOOR = 0.1


@dataclass
class Moire(Feature):
    """For each ring of the spectrum, its mean log power; then for each, its peak above that mean."""

    rings: Annotated[int, Field(ge=2, le=24)] = 12

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(SIDE, SIDE) of luma. With no smoothing, patterns finer than the crop alias into it, and still show."""
        rgb = frame.crop(Region.around(face.box, 0.7), SIDE)
        return (_LUMA @ rgb.reshape(3, -1)).reshape(SIDE, SIDE)

    def describe(self, crop: Tensor) -> Tensor:
        # The transform is written as matrix products, which every platform's runtime has.
        angles = 2 * np.pi * np.outer(np.arange(SIDE), np.arange(SIDE)) / SIDE
        cos, sin = np.cos(angles), np.sin(angles)
        windowed = (crop - crop.mean()) * _WINDOW
        by_cos, by_sin = windowed @ cos, windowed @ sin
        real, imaginary = cos @ by_cos - sin @ by_sin, cos @ by_sin + sin @ by_cos
        power = op.log(real * real + imaginary * imaginary + _NOISE_FLOOR).reshape(-1)
        bands = [power[np.flatnonzero(ring)] for ring in self._rings()]
        means = concat([band.mean(keepdims=True) for band in bands])
        return concat([means, concat([band.max(keepdims=True) for band in bands]) - means])

    def reference(self, crop: Floats) -> Floats:
        power = np.log(abs(np.fft.fft2((crop - crop.mean()) * _WINDOW)) ** 2 + _NOISE_FLOOR)
        bands = [power[ring] for ring in self._rings()]
        return np.array([band.mean() for band in bands] + [band.max() - band.mean() for band in bands], np.float32)

    def _rings(self) -> list[Booleans]:
        frequencies = np.fft.fftfreq(SIDE) * 2
        ring_of = np.floor(np.hypot(frequencies[:, None], frequencies) * self.rings)
        return [ring_of == ring for ring in range(self.rings)]


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("moire", Moire, api_version=1)
