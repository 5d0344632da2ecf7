"""What the skin network learns from: face textures with things painted over them, and where those things are."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from facepad._frames.pictures import read_rgb
from facepad.plugin import Floats, compile_function
from facepad.simulation import paint, simulate_camera
from facepad.simulation.accessories import Fringe, Glasses, Mask
from facepad.simulation.paint import Picture, chance, log_uniform
from facepad_plugins.relight3d.face_model import GRID, SIDE, FaceModel
from facepad_plugins.relight3d.lifting import CROP, Crop, surface_of, texel_places, without_drift

from .photos import Photo

_CROP, _TEXTURE = (CROP, CROP), (SIDE, SIDE)
_BRIDGE, _FOREHEAD_ROWS, _CHEEKS = np.s_[22:38, 44:52], 10, np.s_[44:58, 16:80]


class Sitter(NamedTuple):
    rgb: Picture
    landmarks: Floats
    """(VERTICES, 3), in pixels."""
    places: Floats
    """(SIDE, SIDE, 2): each texel's pixel."""

    def unwrap(self, picture: Picture) -> Picture:
        return cv2.remap(picture, self.places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


class Example(NamedTuple):
    texture: Picture
    """(SIDE, SIDE, 3)."""
    covered: Picture
    """(GRID, GRID) in 0..255."""
    is_labelled: Picture
    """(GRID, GRID). The sitter's own hair has no label."""


def sitters_of(model: FaceModel, photos: list[Photo]) -> list[Sitter]:
    places = compile_function(lambda *parts: texel_places(model, without_drift(model, Crop(*parts))), *photos[0])
    return [
        Sitter(
            np.ascontiguousarray(photo[0][0].transpose(1, 2, 0).round(), np.uint8),
            (photo[2].T + 1) * CROP / 2 - 0.5,
            (places(*photo)[0] + 1) * CROP / 2 - 0.5,
        )
        for photo in photos
    ]


def without_glasses(sitters: list[Sitter]) -> list[Sitter]:
    """The 60% with the faintest line across the bridge of the nose. About a quarter of the portraits have glasses."""

    def line(sitter: Sitter) -> float:
        return abs(np.diff(np.log(sitter.unwrap(sitter.rgb)[_BRIDGE].mean((1, 2)) + 8), 2)).max()

    return sorted(sitters, key=line)[: len(sitters) * 6 // 10]


class Painter:
    def __init__(self, model: FaceModel, backgrounds: Path, rng: Generator) -> None:
        shape = np.ascontiguousarray(model.mean.T)
        normals = compile_function(lambda shape: surface_of(model, shape).normals, shape)(shape)
        self._normals = cv2.resize(np.ascontiguousarray(normals.T).reshape(GRID, GRID, 3), _TEXTURE)
        self._scenes = [paint.resize(read_rgb(path)[0], (480, 480)) for path in sorted(backgrounds.rglob("*.jpg"))]
        self._rng = rng

    def example(self, sitter: Sitter) -> Example:
        rng = self._rng
        # The detector's mesh slips when a face is covered.
        slip = np.dstack([paint.clouds(_TEXTURE, rng, 3) for _ in range(2)]) * rng.uniform(0, 2.5)
        sitter = sitter._replace(places=sitter.places + slip)
        bare = sitter.unwrap(sitter.rgb)
        texture, covered = paint.tone(bare, gain=rng.uniform(0.45, 1.15) ** np.array([1, 1.1, 1.2])), 0
        for kind, share in ((self._glasses, 0.45), (self._mask, 0.25), (self._fringe, 0.12), (self._patch, 0.2)):
            if chance(rng, share):
                colours, opacity = (sitter.unwrap(layer) for layer in kind(sitter.landmarks))
                shadow = np.roll(paint.blur(opacity, rng.uniform(0.7, 2)), rng.integers(0, 3), 0)
                texture = paint.shade(texture, 1 - shadow * max(rng.uniform(-0.4, 0.4), 0))
                texture = paint.over(texture, colours, opacity * (rng.uniform(0.5, 1) if chance(rng, 0.12) else 1))
                covered = np.maximum(covered, (opacity * 4 - 1.5).clip(0, 1))
        covered = covered + np.zeros(_TEXTURE, np.float32)
        is_hair = bare.mean(2) < 0.65 * np.median(bare[_CHEEKS].mean(2))
        is_hair[_FOREHEAD_ROWS:, 8:-8] = False
        is_labelled = ~cv2.dilate(is_hair.astype(np.uint8), np.ones((5, 5))).astype(bool) | (covered > 0.5)
        return Example(self._filmed(texture), _any_in_cell(covered * 255), 1 - _any_in_cell(~is_labelled))

    def _glasses(self, landmarks: Floats) -> tuple[Picture, Floats]:
        rng = self._rng
        glasses = Glasses.random(rng)._replace(thickness=log_uniform(rng, 0.014, 0.12))
        glasses = glasses._replace(half_height=glasses.half_height * rng.uniform(0.75, 1.2))
        return self._layer(glasses._replace(half_width=rng.uniform(0.22, 0.36)), landmarks, 2)

    def _mask(self, landmarks: Floats) -> tuple[Picture, Floats]:
        colours, opacity = self._layer(Mask.random(self._rng), landmarks, 5)
        if chance(self._rng, 0.15):  # a false beard
            colours = self._mottled(paint.filled(_CROP, Fringe.random(self._rng).colour), 0.3, 50)
            cv2.ellipse(opacity, (landmarks[13, :2].tolist(), self._rng.uniform([40, 10], [70, 40]).tolist(), 0), 0, -1)
            opacity[: round(landmarks[2, 1])] = 0
        return colours, opacity

    def _fringe(self, landmarks: Floats) -> tuple[Picture, Floats]:
        return self._layer(Fringe.random(self._rng), landmarks, 4)

    def _patch(self, _: Floats) -> tuple[Picture, Floats]:
        """A strap, a sticker, a hat or a scarf."""
        rng, shape = self._rng, np.zeros(_CROP, np.uint8)
        if chance(rng, 0.3):
            shape[
                paint.ramp(_CROP, rng.uniform(0, 7)) + paint.clouds(_CROP, rng, 3) * 0.03 > rng.uniform(0.05, 0.3)
            ] = 255
        elif chance(rng, 0.5):
            paint.stroke(shape, rng.uniform(0, CROP, (rng.integers(2, 5), 2)), log_uniform(rng, 2, 20), [255])
        else:
            corners = rng.uniform(30, CROP - 30, 2) + rng.normal(0, rng.uniform(6, 25), (8, 2))
            paint.polygon(shape, cv2.convexHull(corners.astype(np.float32))[:, 0], [255])
        plain = paint.filled(_CROP, paint.random_colour(rng, 5, 250, 0.6))
        return self._scene() if chance(rng, 0.5) else plain, paint.opacity_of(shape)

    def _layer(self, accessory: Glasses | Mask | Fringe, landmarks: Floats, slip: float) -> tuple[Picture, Floats]:
        """Its colours and its opacity, worn a little askew."""
        rng = self._rng
        landmarks = (landmarks + rng.normal(0, slip, 3) * [0.5, 1, 0]).astype(np.float32)
        on_black, on_white = (accessory.paint(paint.filled(_CROP, [level] * 3), landmarks) for level in (0, 255))
        opacity = 1 - paint.opacity_of(cv2.subtract(on_white, on_black)[..., 1])
        colours = (on_black / np.maximum(opacity, 0.01)[..., None]).clip(0, 255).astype(np.uint8)
        if chance(rng, 0.15):
            colours = self._scene()
        elif chance(rng, 0.15):  # near to the colour of skin
            colours = paint.filled(_CROP, (np.array([1, 0.76, 0.64]) * rng.uniform(90, 250)).tolist())
        return self._mottled(colours, rng.uniform(0, 0.3), 4) if chance(rng, 0.4) else colours, opacity

    def _mottled(self, colours: Picture, contrast: float, fewest: int) -> Picture:
        return paint.shade(
            colours, 1 + paint.clouds(_CROP, self._rng, round(log_uniform(self._rng, fewest, 120))) * contrast
        )

    def _scene(self) -> Picture:
        scene, (x, y) = self._scenes[self._rng.integers(len(self._scenes))], self._rng.integers(0, 480 - CROP, 2)
        return np.ascontiguousarray(scene[y : y + CROP, x : x + CROP])

    def _filmed(self, texture: Picture) -> Picture:
        """Under a lamp that may cast shadows, and through a camera that may be grey."""
        rng = self._rng
        if chance(rng, 0.55):
            lamp = rng.normal([0, -0.1, -0.6], [0.9, 0.5, 0.3])
            direct = (self._normals @ (lamp / np.linalg.norm(lamp))).clip(0)
            if chance(rng, 0.4):
                direct *= ((paint.clouds(_TEXTURE, rng, rng.integers(3, 7)) + 0.7) * log_uniform(rng, 1, 8)).clip(0, 1)
            light = (direct + log_uniform(rng, 0.01, 0.8)) ** rng.uniform(0.45, 0.8)
            texture = paint.shade(texture, (light / light.max() * rng.uniform(0.8, 1.6)).astype(np.float32))
        if chance(rng, 0.75):
            texture = simulate_camera(paint.blur(texture, log_uniform(rng, 0.15, 1.5)), rng)
        return paint.saturate(texture, 0) if chance(rng, 0.15) else texture


def _any_in_cell(texels: Picture) -> Picture:
    return texels.reshape(GRID, 2, GRID, 2).max((1, 3)).astype(np.uint8)
