"""Simulated footage from one photo: a head that turns in depth, which a session can end live on."""

import functools
import itertools

import cv2
import numpy as np

import facepad
from facepad._frames.camera import recording


@functools.cache
def _detector():
    return facepad.Pipeline.load(recipe="small")


def turning(rgb, count=None, step_ms=66, degrees=9):
    """RGB frames in which the head turns to each side every 1.6 s, while the room stays. They loop without a jump."""
    face = _detector().check(facepad.Frame.from_rgb(rgb)).face
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in rgb.shape[1::-1]))
    left, top, width, _ = face.box
    from_middle = np.hypot(x - left - width / 2, (y - top - width * 0.4) / 1.25) / (width * 0.6)
    nose = np.exp(-(((x - face.points[2][0]) / 0.09) ** 2 + ((y - face.points[2][1]) / 0.14) ** 2) / width**2)
    from_neck = 0.25 * (from_middle < 1) + 0.3 * np.sqrt((1 - from_middle**2).clip(0)) + 0.15 * nose
    depth = width * from_neck
    depth = cv2.GaussianBlur(depth.astype(np.float32), (0, 0), width * 0.02)

    @functools.cache
    def picture(phase_ms):
        shift, source = depth * float(np.sin(np.radians(degrees) * np.sin(2 * np.pi * phase_ms / 1600))), x
        for _ in range(3):
            source = x - cv2.remap(shift, source, y, cv2.INTER_LINEAR)
        return cv2.remap(rgb, source, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    frames = (picture(round(index * step_ms) % 1600) for index in itertools.count())
    return frames if count is None else list(itertools.islice(frames, count))


def write_clip(path, frames, step_ms=66):
    with recording(path) as add:
        for index, rgb in enumerate(frames):
            add(rgb, index * step_ms)
